// A limit is a constant whose doc comment ends in "@limit What it bounds | What happens past it".
import { descendants, type SourceFile, type SyntaxNode, sourceFiles, table } from './source.ts';

const INTRODUCTION = `# Limits

The last column says what happens past each limit. Input that is unexamined is never called clean: the exit code is 2, or 1
if a threat was found in the rest. Files, lines, patches and ranges have no limit of size, because they are read in parts.
The limits that you can change are among the [settings](settings.md).
`;

/** Each section, with the folders of `src/` that it covers. */
const SECTIONS: Record<string, string[]> = {
  'Reading input': ['read', 'git', 'cli', 'library', 'config', 'text'],
  Rules: ['scan', 'code', 'workflow'],
  Markdown: ['markdown'],
  "An agent's run": ['detect', 'threat-detect'],
  Hooks: ['hook'],
  Models: ['engine'],
  Reviews: ['review'],
  'The issue assistant': ['issues'],
  'GitHub and the gate': ['github', 'gate'],
  Installing: ['setup', 'check'],
  'Replay, statistics and evaluation': ['ops'],
};

const OPERATORS: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '**': (left, right) => left ** right,
  '<<': (left, right) => left << right,
};

const UNITS: Record<string, [size: number, name: string][]> = {
  BYTES: [
    [2 ** 30, 'GiB'],
    [2 ** 20, 'MiB'],
    [2 ** 10, 'KiB'],
    [1, 'bytes'],
  ],
  MS: [
    [3_600_000, 'hours'],
    [60_000, 'minutes'],
    [1000, 'seconds'],
    [1, 'ms'],
  ],
  SECONDS: [
    [3600, 'hours'],
    [60, 'minutes'],
    [1, 'seconds'],
  ],
  MINUTES: [[1, 'minutes']],
  HOURS: [[1, 'hours']],
  DAYS: [[1, 'days']],
};

function withUnit(name: string, value: number): string {
  const units = UNITS[name.slice(name.lastIndexOf('_') + 1)] ?? [];
  const [size, unit] = units.find(([size]) => value % size === 0) ?? [1, ''];
  return `${(value / size).toLocaleString('en')} ${value === size ? unit.replace(/(?<=\w\w)s$/, '') : unit}`.trim();
}

const declaratorsIn = ({ program }: SourceFile): SyntaxNode[] =>
  [...descendants(program)].filter(({ type }) => type === 'VariableDeclarator');

function evaluate(node: SyntaxNode, file: SourceFile): number {
  if (node.type === 'Literal') return Number(node.value);
  if (node.type === 'ParenthesizedExpression') return evaluate(node.expression, file);
  if (node.type === 'BinaryExpression')
    return OPERATORS[node.operator](evaluate(node.left, file), evaluate(node.right, file));
  if (node.type !== 'Identifier') throw new Error(`A limit in ${file.path} is not plain arithmetic.`);
  const own = declaratorsIn(file).find(({ id }) => id.name === node.name);
  if (own) return evaluate(own.init, file);
  const [exporter] = sourceFiles('', `export const ${node.name} `);
  if (!exporter) throw new Error(`A limit in ${file.path} needs ${node.name}, which no file exports.`);
  return evaluate(node, exporter);
}

function limitsIn(file: SourceFile): string[][] {
  return file.program.body.flatMap((statement: SyntaxNode) => {
    const [what, past] = file.commentOn(statement)?.split('@limit ')[1]?.split(' | ') ?? [];
    if (what === undefined) return [];
    const [declarator] = (statement.declaration ?? statement).declarations ?? [];
    if (!declarator || past === undefined)
      throw new Error(`The limit "${what}" in ${file.path} is not written as one.`);
    return [[what, withUnit(declarator.id.name, evaluate(declarator.init, file)), past]];
  });
}

export function limitsPage(): string {
  const sections = Object.entries(SECTIONS).flatMap(([title, folders]) => {
    const rows = folders.flatMap((folder) => sourceFiles(folder, '@limit').flatMap(limitsIn));
    return rows.length > 0 ? [`## ${title}\n\n${table(['Limit', 'Value', 'Past it'], rows)}`] : [];
  });
  return [INTRODUCTION, ...sections].join('\n');
}
