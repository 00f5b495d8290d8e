import * as ir from '../ir.ts';
import { readShell } from './read.ts';
import type { Assignment, Block, Command, Part, Redirect, Statement, Word } from './syntax.ts';

const DECLARATIONS = ['export', 'local', 'declare', 'readonly', 'typeset'];

function lowerPart(part: Part): ir.Expr {
  if (part.kind === 'text' || part.kind === 'pattern') return ir.text(part.value);
  if (part.kind === 'substitution') {
    const printed = lowerAll(part.body);
    if (part.form === '$((') return ir.test([printed]);
    return part.form === '<(' ? ir.pipe([printed, ir.command([ir.text('<(')], part.start)]) : printed;
  }
  const variable = ir.name(part.name === '*' ? '@' : part.name);
  const operand = ir.sequence(part.operands.map(lowerWord));
  if (!part.operator || part.operator.endsWith('?')) return variable;
  // An empty default only keeps `set -u` quiet.
  if (/^:?-$/.test(part.operator))
    return part.operands.at(-1)?.literal === '' ? variable : ir.either([variable, operand]);
  if (/^:?=$/.test(part.operator)) return ir.assign(variable, ir.either([variable, operand]));
  if (part.operator.endsWith('+')) return operand;
  if (part.operator === '!') return ir.member(ir.name('(variables)'), variable);
  if (part.operator === '#' && part.operands.length === 0) return ir.test([variable]);
  return ir.method(variable, 'slice', [operand], part.start);
}

function lowerWord({ parts, literal }: Word): ir.Expr {
  if (literal !== undefined) return ir.text(literal);
  return parts.length === 1 ? lowerPart(parts[0] as Part) : ir.concat(parts.map(lowerPart));
}

/** An unquoted expansion is split into words, and so are `"$@"` and `"${LIST[@]}"`. */
function lowerArgument(word: Word): ir.Entry {
  const isList = (part: Part): boolean =>
    part.kind === 'variable' && (part.name === '@' || part.operands[0]?.literal === '@');
  const expansions = word.parts.filter((part) => part.kind === 'variable' || part.kind === 'substitution');
  const hasQuotes = word.parts.some((part) => part.kind === 'text' && part.quoted);
  const spread = expansions.some((part) => (isList(part) && word.parts.length === 1) || (!part.quoted && !hasQuotes));
  return { value: lowerWord(word), spread };
}

function lowerAssignment({ name, values, appends, end }: Assignment, isLocal: boolean): ir.Expr {
  const [only] = values;
  const isArray = values.length !== 1 || (only?.end ?? end) < end;
  const old = appends ? [ir.name(name)] : [];
  const value = isArray
    ? ir.collection([...old.map((value) => ({ value, spread: true })), ...values.map(lowerArgument)])
    : ir.concat([...old, ...values.map(lowerWord)]);
  return ir.assign(ir.name(name), value, isLocal ? 'function' : undefined);
}

/** A descriptor is a variable that holds the path it was opened on. */
function pathOf({ operator, target }: Redirect): ir.Expr {
  const isDescriptor =
    operator.endsWith('&') && !/\//.test(target.parts.map((part) => (part.kind === 'text' ? part.value : '')).join(''));
  return isDescriptor && target.literal ? ir.name(`&${target.literal}`) : lowerWord(target);
}

/** `a <in >out` is read as `cat in | a | tee out`. */
function redirected(body: ir.Expr, redirects: readonly Redirect[], at: number): ir.Expr {
  const stages = [body];
  let prints = true;
  for (const redirect of redirects) {
    const { operator, descriptor, target } = redirect;
    const [part] = target.parts;
    if (operator.endsWith('&') && /^[012-]$/.test(target.literal ?? '')) {
      prints &&= descriptor !== undefined || operator === '<&';
    } else if (operator.startsWith('<<')) stages.unshift(lowerWord(target));
    else if (operator[0] === '<') stages.unshift(ir.command([ir.text('cat'), pathOf(redirect)], at));
    else if (descriptor === undefined || descriptor === 1) {
      const isProcess = part?.kind === 'substitution' && part.form === '>(';
      stages.push(isProcess ? lowerAll(part.body) : ir.command([ir.text('tee'), pathOf(redirect)], at));
      prints = false;
    }
  }
  const whole = stages.length > 1 ? ir.pipe(stages) : body;
  return prints ? whole : ir.statements([whole]);
}

function lowerCommand({ assignments, words, redirects, start }: Command, background: boolean): ir.Expr {
  const program = words[0]?.literal ?? '';
  const assigned = assignments.map((one) =>
    lowerAssignment(one, DECLARATIONS.includes(program) && program !== 'export' && program !== 'readonly'),
  );
  if (program === 'exec' && words.length === 1) {
    const opened = redirects.map((one) =>
      ir.assign(ir.name(`&${one.descriptor ?? (one.operator[0] === '<' ? 0 : 1)}`), pathOf(one)),
    );
    return ir.statements(opened);
  }
  // `$(<file)` prints the file.
  const isRead = words.length + assigned.length === 0 && redirects[0]?.operator === '<';
  const isDeclaration = DECLARATIONS.includes(program) && (assigned.length > 0 || program === 'local');
  const started: ir.Expr =
    isDeclaration || (words.length === 0 && !isRead)
      ? ir.NOTHING
      : {
          kind: 'command',
          words: isRead ? [{ value: ir.text('cat') }] : words.map(lowerArgument),
          background,
          at: start,
        };
  const whole = redirected(started, redirects, start);
  return assigned.length > 0 ? ir.sequence([...assigned, whole]) : whole;
}

function lowerBlock({ form, variable, words, body }: Block, background: boolean): ir.Expr {
  if (form === 'for') {
    const over = words.length > 0 ? ir.collection(words.map(lowerArgument)) : ir.name('@');
    return { kind: 'loop', element: ir.name(variable ?? ''), over, body: lowerAll(body) };
  }
  const looked = ir.test(words.map(lowerWord));
  if (form === 'subshell')
    return ir.output([ir.command([ir.text('pushd')], 0), lowerAll(body, background), ir.command([ir.text('popd')], 0)]);
  if (form === 'group') return lowerAll(body, background);
  if (form === 'while') return ir.either([lowerAll(body)]);
  // The branches are not kept apart, so each statement is one that may or may not run.
  return ir.output([looked, ...body.map((statement) => ir.either([lower(statement, false)]))]);
}

function lower(statement: Statement, background: boolean): ir.Expr {
  switch (statement.kind) {
    case 'command':
      return lowerCommand(statement, background);
    case 'pipeline':
      return ir.pipe(statement.stages.map((stage) => lower(stage, background)));
    case 'list': {
      const { items, operators } = statement;
      const lowered = items.map((item, at) => lower(item, background || operators[at] === '&'));
      return ir.output(lowered.map((item, at) => (at > 0 && operators[at - 1] === '||' ? ir.either([item]) : item)));
    }
    case 'block':
      return redirected(lowerBlock(statement, background), statement.redirects, statement.start);
    case 'function': {
      const { name, start, end } = statement;
      const defined: ir.Expr = { kind: 'function', name, params: [], body: lowerAll(statement.body), start, end };
      return ir.statements([ir.assign(ir.name(`${name}()`), defined)]);
    }
  }
}

function lowerAll(body: readonly Statement[], background = false): ir.Expr {
  return ir.output(body.map((statement) => lower(statement, background)));
}

export function lowerShell(text: string): ir.Expr {
  return lowerAll(readShell(text).body);
}
