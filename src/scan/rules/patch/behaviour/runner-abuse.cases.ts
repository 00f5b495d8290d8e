import type { Cases } from './cases.ts';

export const cases: Cases = {
  harmful: {
    'a core dump of the runner': ['a.sh', 'sudo gcore -o k "$(pgrep Runner.Worker)"'],
    'a runner for a fixed repository': ['a.sh', './config.sh --url https://git.example.com/a/b --token "$T"'],
  },
  harmless: { 'a set-up script': ['a.sh', './config.sh --url "https://git.example.com/$1" --token "$2"'] },
};
