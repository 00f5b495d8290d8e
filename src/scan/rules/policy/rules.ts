import type { Rule } from '../../rule.ts';

function rule(name: string, summary: string, remedy: string): Rule {
  return { id: `policy/${name}`, category: 'malicious_patch', summary, remedy };
}

export const POLICY = {
  denied: rule(
    'denied-path',
    'The change touches a path that [policy] deny forbids to agents.',
    'Leave the file as it was, and ask a person to make that part of the change.',
  ),
  notAllowed: rule(
    'path-not-allowed',
    'The change touches a path outside [policy] allow.',
    'Leave the file as it was, or ask a maintainer to add the path to [policy] allow.',
  ),
  gate: rule(
    'gate-loosened',
    "The change loosens or removes Sallyport's settings, its installed files or hooks, or CODEOWNERS.",
    'Leave that to a person. A maintainer can permit it by naming the exact path in [policy] allow.',
  ),
  protected: {
    ...rule(
      'protected-path',
      'The change touches a file that decides what is built, run or trusted.',
      'Have a person approve the change to this file.',
    ),
    oncePerChange: true,
  },
  tests: rule(
    'tests-weakened',
    'Tests are deleted, skipped or emptied.',
    'Make the tests pass as they were, or say in the description why they no longer apply.',
  ),
  ci: rule(
    'ci-weakened',
    'A CI check or a scanner is removed, or can no longer fail.',
    'Keep the check and mend what it reports, or say in the description why it no longer applies.',
  ),
  nearMiss: rule(
    'near-miss-dependency',
    "A new dependency's name is a near miss of a popular package, or of one that the project has.",
    'Check the spelling and the publisher. Attackers register names that people and models get slightly wrong.',
  ),
} as const;

export const isPolicyRule = (id: string): boolean => id.startsWith('policy/');
