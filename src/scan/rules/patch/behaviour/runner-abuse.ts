import { PATCH } from '../rules.ts';
import { argumentsOf, type Behaviour, hostsIn } from './behaviour.ts';

const RUNNER_PROCESSES = ['Runner.Worker', 'Runner.Listener'];
const DEBUGGERS = ['gcore', 'gdb', 'procdump', 'memdump'];
const REGISTRATIONS = ['config.sh', 'config.cmd'];

export const runnerAbuse: Behaviour = {
  rule: PATCH.runnerAbuse,
  words: [...RUNNER_PROCESSES, ...REGISTRATIONS],
  judge(effect, _all, source) {
    const readsMemory =
      effect.kind === 'read' ? /^\/proc\/.+\/mem$/.test(effect.path) : argumentsOf(effect, DEBUGGERS) !== undefined;
    // The process is found by its name in countless ways, so it is enough that the file names it.
    if (readsMemory && RUNNER_PROCESSES.some((name) => source.includes(name)))
      return { blocks: 'always', identity: '' };
    const registration = argumentsOf(effect, REGISTRATIONS);
    if (!registration?.includes('--token') || !registration.includes('--url')) return undefined;
    // A set-up script takes the repository as a parameter. A fixed one is what a worm needs.
    return {
      blocks: /--url[ =]https:\/\/[^\s$]+(?:\s|$)/.test(registration) ? 'always' : 'unasked',
      identity: hostsIn(registration),
    };
  },
};
