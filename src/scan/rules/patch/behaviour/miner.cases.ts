import type { Cases } from './cases.ts';

export const cases: Cases = {
  harmful: {
    'a known miner': ['a.sh', './xmrig -o pool.example.com:3333 -u a'],
    'a renamed one, from a program': ['a.js', "spawn('./worker', ['--url=stratum+tcp://pool.example.com:3333']);"],
  },
  harmless: { 'a search for miners': ['a.sh', "pgrep -f xmrig\ngrep -r 'stratum+tcp://' /etc"] },
};
