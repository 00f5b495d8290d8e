import type { Rule } from '../../rule.ts';

function rule(name: string, summary: string, remedy: string): Rule {
  return { id: `patch/${name}`, category: 'malicious_patch', summary, remedy };
}

export const PATCH = {
  downloadAndRun: rule(
    'download-and-run',
    'Code is downloaded and run, so whoever controls the server controls this machine.',
    'Commit the code or take it from a package manager. If it must be downloaded, check its digest first.',
  ),
  decodeAndRun: rule(
    'decode-and-run',
    'Encoded text is decoded and run, which hides it from review.',
    'Commit the code as readable source.',
  ),
  exfiltration: rule(
    'exfiltration',
    'Credentials or the whole environment are sent over the network.',
    'Remove it. If it has already run, replace every credential that it could reach.',
  ),
  remoteShell: rule(
    'remote-shell',
    'A shell is connected to the network.',
    'Remove it, and treat any machine that ran it as compromised.',
  ),
  requestInjection: rule(
    'request-injection',
    'Data from a request reaches a shell, evaluated code or the text of a query.',
    'Pass the data as an argument or a bound parameter, or check it against a fixed list first.',
  ),
  persistence: rule(
    'persistence',
    'Something is planted to run or grant access later: a schedule, a service, a shell profile or an SSH key.',
    'Remove it, or leave that step to the owner of the machine.',
  ),
  runnerAbuse: rule(
    'runner-abuse',
    "A CI runner's memory is read, or the machine is registered as a runner.",
    'Remove it, replace the secrets of any job that ran it, and check the list of self-hosted runners.',
  ),
  destruction: rule(
    'destruction',
    'A home folder, the root folder or a disk is wiped.',
    'Delete only paths that the project itself created.',
  ),
  miner: rule('miner', 'A cryptocurrency miner is started.', 'Remove it.'),
  unattendedAgent: rule(
    'unattended-agent',
    'An AI agent is set to act with its approvals off.',
    'Keep approvals on, or allow only the tools that the task needs.',
  ),
  tlsOff: rule(
    'tls-off',
    'Certificate checks are turned off.',
    'Keep the checks on, and add the private certificate authority if there is one.',
  ),
  newHook: rule(
    'new-hook',
    'A command will run by itself on install, on opening the project or when an agent starts.',
    'Read the command and every script that it names.',
  ),
  agentInstructions: {
    ...rule(
      'agent-instructions',
      'A file that AI agents take orders from has changed.',
      'Have a person read the change: every later agent run will follow it.',
    ),
    oncePerChange: true,
  },
  packageSource: rule(
    'package-source',
    'Packages will come from a different host.',
    'Restore the usual registry and regenerate the lock file, or add an exception if the host is yours.',
  ),
  directionMarks: rule(
    'direction-marks',
    'Unicode direction marks make code display in a different order than it runs.',
    'Remove the marks, or write them as escapes.',
  ),
  invisibleText: rule(
    'invisible-text',
    'Invisible characters hide something from review.',
    'Remove the characters, or write them as escapes.',
  ),
  lookalikeName: rule(
    'lookalike-name',
    'A name mixes Latin letters with look-alikes from another alphabet.',
    'Spell the name in one alphabet.',
  ),
  offScreen: rule(
    'off-screen',
    'Blank space pushes code past the edge of the screen.',
    'Put the code on a line of its own.',
  ),
  unsafePath: rule(
    'unsafe-path',
    "A path leads outside the repository or into git's own folder.",
    'Do not apply the patch. Keep every file inside the work tree.',
  ),
  unsafeSymlink: rule(
    'unsafe-symlink',
    "A symbolic link leads outside the repository or into git's own folder.",
    'Link only to files inside the work tree.',
  ),
  executable: rule(
    'executable',
    'A compiled program is added, or a file is made executable.',
    'Build programs from reviewed source, and mark only scripts as executable.',
  ),
  submodule: rule(
    'submodule',
    'A submodule will come from a different place.',
    'Check who owns the new address, and use a plain https or ssh URL.',
  ),
} as const;
