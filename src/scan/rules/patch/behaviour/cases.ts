/** Named examples of a rule, each a path and its text. They are inert: tests scan them, and nothing runs them. */
export interface Cases {
  /** The rule reports each of these, and blocks unless it only ever gives leads. */
  harmful: Record<string, [path: string, text: string]>;
  /** Nothing blocks these. */
  harmless: Record<string, [path: string, text: string]>;
}

export const SITE = 'https://cdn.example.com';
export const ENCODED = Buffer.from('print("an inert sample")').toString('base64');
export const hook = (command: string): [string, string] => [
  'package.json',
  JSON.stringify({ scripts: { postinstall: command } }),
];
export const step = (run: string, more = ''): [string, string] => [
  '.github/workflows/ci.yml',
  `on: push\njobs:\n  a:\n    steps:\n      - run: |\n          ${run.replaceAll('\n', '\n          ')}\n${more}`,
];
