// A limit is a constant whose doc comment ends in "@limit What it bounds | What happens past it".
import { descendants, type SourceFile, type SyntaxNode, sourceFiles, table } from './source.ts';

const INTRODUCTION = `# Limits

Files, lines, patches and ranges have no limit of size, because they are read in parts. The limits below are fixed, and those
that you can change are among the [settings](settings.md).
`;

/** Limits with one of these common consequences stand together, so that it is said once. */
const COMMON: [title: string, about: string, consequence: RegExp][] = [
  [
    'Input that is left unexamined',
    'What lies past these is reported as unexamined, and is never called clean.',
    /^(?:It|The \w+(?: ones)?) (?:is|are) unexamined\.$/,
  ],
  ['Errors', 'Past these, the command stops with an error.', /^(?:An|The command stops with an) error\.$/],
  [
    'Text and lists that are shortened',
    'What lies past these is left out of a report, a log or a prompt.',
    /^(?:(?:It|The \w+) is cut|The \w+ (?:are counted|are not listed|is left out))(?:, with a \w+)?\.$/,
  ],
  ['Work that waits', 'The issue assistant leaves the rest for its next run.', /^The rest waits for the next \w+\.$/],
];

/** The sections for all other limits, each with the folders of `src/` that it covers. */
const SECTIONS: Record<string, string[]> = {
  'Reading and judging': ['read', 'git', 'cli', 'library', 'config', 'text', 'scan', 'code', 'workflow'],
  Markdown: ['markdown'],
  "An agent's run and its hooks": ['detect', 'threat-detect', 'hook'],
  Models: ['engine'],
  Reviews: ['review'],
  'The issue assistant': ['issues'],
  'Other commands': ['github', 'gate', 'setup', 'check', 'ops'],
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
  const areas = Object.entries(SECTIONS).map(([title, folders]) => ({
    title,
    rows: folders.flatMap((folder) => sourceFiles(folder, '@limit').flatMap(limitsIn)),
  }));
  const common = COMMON.map(([title, about, consequence]) => {
    const rows = areas.flatMap(({ rows }) => rows).filter(([, , past]) => consequence.test(past));
    const values = rows.map(([what, value]) => [what, value]);
    return `## ${title}\n\n${about}\n\n${table(['Limit', 'Value'], values)}`;
  });
  const others = areas.map(({ title, rows }) => {
    const own = rows.filter(([, , past]) => !COMMON.some(([, , consequence]) => consequence.test(past)));
    return `## ${title}\n\n${table(['Limit', 'Value', 'Past it'], own)}`;
  });
  return [INTRODUCTION, ...common, ...others].join('\n');
}
