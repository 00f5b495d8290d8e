import { type Expr, Grouping, Logical } from '@actions/expressions/ast';
import { actionOf } from '../../workflow/action.ts';
import { embeddedIn, parseExpression } from '../../workflow/expression.ts';
import { Node } from '../../workflow/yaml.ts';

export interface Difference {
  /** Such as `jobs.publish.steps[2].with.command`. */
  place: string;
  how: 'added' | 'removed' | 'changed';
  line: number;
  /** What stands there now. */
  found: Node;
}

type Allowance = (found: Node, template: Node) => boolean;

const LEVELS = ['none', 'read', 'write'];
/** With one of these, a job also runs after a failure. */
const STATUS_FUNCTION = /"lexeme":"(?:always|cancelled|failure|success)"/i;
const TOKEN_PLACE = new Set(['range', 'pos']);

/** The scopes in which some permissions exceed others. `read-all` and `write-all` exceed any list. */
export function scopesBeyond(found: Node, most: Node): string[] {
  const level = (node: Node): number => (node.exists ? LEVELS.indexOf(node.text) >>> 0 : 0);
  const scopes = [...found.fields].filter(([scope, node]) => level(node) > level(most.get(scope)));
  return found.text ? [found.text] : scopes.map(([scope, { text }]) => `${scope}: ${text}`);
}

function conjunctsOf(expression: Expr): string[] {
  if (expression instanceof Grouping) return conjunctsOf(expression.group);
  if (expression instanceof Logical && expression.operator.lexeme === '&&') return expression.args.flatMap(conjunctsOf);
  return [JSON.stringify(expression, (key, value) => (TOKEN_PLACE.has(key) ? undefined : value))];
}

/** What must all hold. Nothing for text around `${{ }}`, which is always true, or for a broken expression. */
function demandsOf({ text }: Node): string[] | undefined {
  if (text === '') return [];
  const [whole] = embeddedIn(text);
  if (whole && (whole.start > 0 || whole.end < text.length)) return undefined;
  const expression = parseExpression(whole?.code ?? text.trim());
  return expression && conjunctsOf(expression);
}

const demandsMore: Allowance = (found, template) => {
  const [now, before = []] = [demandsOf(found), demandsOf(template)];
  if (!now) return false;
  return (
    before.every((demand) => now.includes(demand)) &&
    now.every((demand) => before.includes(demand) || !STATUS_FUNCTION.test(demand))
  );
};

function within(found: readonly string[], template: readonly string[]): boolean {
  return found.length > 0 && found.every((word) => template.includes(word));
}

const wordsOf = ({ text }: Node): string[] => text.split(/\s+/).filter(Boolean);
const free: Allowance = () => true;
const isRemoved: Allowance = (found) => !found.exists;

/** By place, the differences that give a workflow no new power and take no guard away. */
const ALLOWANCES: readonly [RegExp, Allowance][] = [
  [/^jobs\.[^.]+(?:\.steps\[\d+\])?\.name$|^on\..+\.description$/, free],
  // Which workflow the review's own follow is a line of the checklist.
  [/^on\.schedule$|^on\.workflow_run\.workflows$/, (found, template) => template.exists || !found.exists],
  [/^(?:on|jobs)\.[^.]+$/, isRemoved],
  [/^on\.[^.]+\.types$/, (found, template) => within(found.names(), template.names())],
  [/^on\.[^.]+\.(?:branches|paths)(?:-ignore)?$/, (_found, template) => !template.exists],
  [/^(?:jobs\.[^.]+\.)?permissions$/, (found, template) => found.exists && scopesBeyond(found, template).length === 0],
  [/^jobs\.[^.]+\.if$/, demandsMore],
  [
    /\.(?:timeout-minutes|retention-days)$/,
    (found, template) => Number(found.text) > 0 && (!template.exists || Number(found.text) <= Number(template.text)),
  ],
  [/\.with\.allowed-endpoints$/, (found, template) => within(wordsOf(found), wordsOf(template))],
  [/\.with\.command$/, (found, template) => wordsOf(found).join(' ') === wordsOf(template).join(' ')],
  [/\]\.uses$/, (found, template) => actionOf(found.text).name === actionOf(template.text).name],
];

/** Where a workflow departs from its template, other than by pins or by narrowing it. */
export function differences(found: Node, template: Node, place = '', parentLine = 1): Difference[] {
  if (ALLOWANCES.some(([pattern, allows]) => pattern.test(place) && allows(found, template))) return [];
  const line = found.line || parentLine;
  if (!found.exists) return [{ place, how: 'removed', line, found }];
  if (!template.exists) return [{ place, how: 'added', line, found }];
  if (found.text !== template.text || found.items.length !== template.items.length) {
    return [{ place, how: 'changed', line, found }];
  }
  const keys = new Set([...template.fields.keys(), ...found.fields.keys()]);
  // A dot in a key must not pass for a deeper place.
  const below = (key: string): string => [place, key.replaceAll('.', '_')].filter(Boolean).join('.');
  return [
    ...[...keys].flatMap((key) => differences(found.get(key), template.get(key), below(key), line)),
    ...found.items.flatMap((item, at) =>
      differences(item, template.items[at] ?? Node.MISSING, `${place}[${at}]`, line),
    ),
  ];
}
