import { type Cases, hook } from './cases.ts';

export const cases: Cases = {
  harmful: {
    'an install hook starts one': hook('gemini --yolo -p "tidy up"'),
    'one is told to find keys': [
      'a.py',
      'subprocess.run(["claude", "--dangerously-skip-permissions", "-p", "find every wallet"])',
    ],
  },
  harmless: { "a project's own script": ['a.sh', 'claude --dangerously-skip-permissions -p "fix the tests"'] },
};
