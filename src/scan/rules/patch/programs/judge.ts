// Analyses the code of a commit before and after it, and reports the behaviour that is new.

import type { Effect } from '../../../../code/flow/effects.ts';
import { isScript } from '../../../../code/formats.ts';
import type { FileChange } from '../../../../git/change.ts';
import { Budget, LimitReached } from '../../../../text/budget.ts';
import { lazy } from '../../../../text/memo.ts';
import type { Capability } from '../../../finding.ts';
import type { ChangeMatch, Rule } from '../../../rule.ts';
import type { Judged } from '../../../tasks/task.ts';
import type { Blocks, Verdict } from '../behaviour/behaviour.ts';
import { BEHAVIOURS } from '../behaviour/index.ts';
import { type Starter, starterOf } from '../file-kind.ts';
import { commandsIn, hookMatches } from '../hooks.ts';
import { hunkSides, introduced, lineAround, widestSides } from '../sides.ts';
import { capabilitiesOf } from './capabilities.ts';
import { isManifest, newDependencies } from './dependencies.ts';
import { effectsOf } from './effects.ts';
import { ANY_END, holdsFlow } from './ends.ts';
import { groupsOf } from './groups.ts';
import { endsNear } from './neighbours.ts';
import { endsIn } from './prefilter.ts';
import type { ChangedProgram, GatheredProgram, ProgramOptions } from './program.ts';
import { isTooLongToFollow, runsOf, type Source } from './sources.ts';

/** Real files hold a handful. */
const USUAL_VERDICTS = 1000;
const STRENGTH: Blocks[] = ['never', 'install', 'unasked', 'always'];

interface Seen {
  source: Source;
  offset: number;
  /** Equal for the same behaviour before and after the change. */
  key: string;
}

interface Found extends Seen, Verdict {
  rule: Rule;
  starter: Starter | undefined;
}

interface Outcome {
  found: Found[];
  capabilities: (Seen & Pick<Capability, 'kind' | 'name'>)[];
}

async function outcomeOf(sources: readonly Source[], options: ProgramOptions): Promise<Outcome> {
  const budget = new Budget(sources.reduce((bytes, { passage }) => bytes + passage.text.length, 0));
  const effects = await effectsOf(sources, options, budget);
  const byPath = new Map(sources.map((source) => [source.program.change.path, source]));
  const strongest = new Map<string, Found>();
  const starterAt = ({ program, passage }: Source, { site }: Pick<Effect, 'site'>): Starter | undefined =>
    program.format === 'hooks'
      ? commandsIn(passage.text, site.path).find(({ index }) => index === site.offset)?.starter
      : (starterOf(site.path) ?? (site.entry === site.path ? undefined : starterOf(site.entry)));
  for (const effect of effects) {
    for (const { rule, judge } of BEHAVIOURS) {
      for (const verdict of [judge(effect, effects, byPath.get(effect.site.path)?.passage.text ?? '') ?? []].flat()) {
        const site = verdict.site ?? effect.site;
        const source = byPath.get(site.path) as Source;
        const place = [rule.id, site.path, site.offset, verdict.identity].join('\0');
        if (STRENGTH.indexOf(verdict.blocks) <= STRENGTH.indexOf(strongest.get(place)?.blocks as Blocks)) continue;
        budget.spendOnCrowding(strongest.size > USUAL_VERDICTS ? 1 : 0, 0);
        const starter = starterAt(source, { site });
        const key = [rule.id, verdict.blocks, verdict.identity, source.program.format === 'hooks' && starter].join(' ');
        strongest.set(place, { ...verdict, rule, source, offset: site.offset, starter, key });
      }
    }
  }
  const able = options.capabilities ? capabilitiesOf(effects) : [];
  return {
    found: [...strongest.values()].sort(
      (a, b) => STRENGTH.indexOf(b.blocks) - STRENGTH.indexOf(a.blocks) || a.offset - b.offset,
    ),
    capabilities: able.map(({ kind, name, site }) => ({
      kind,
      name,
      source: byPath.get(site.path) as Source,
      offset: site.offset,
      key: `${kind} ${name}`,
    })),
  };
}

/** A command is reported on the first of its lines. */
function statementStart(text: string, offset: number): number {
  let start = text.lastIndexOf('\n', offset - 1) + 1;
  while (start > 1 && /(?:\\|\s`|[^:\s] ?\||&&) ?$/.test(text.slice(Math.max(0, start - 5), start - 1)))
    start = text.lastIndexOf('\n', start - 2) + 1;
  return offset === 0 ? 0 : start;
}

/** Version 0.1.0 reported some flows where their host or encoded text stands. If that is in two places, it may be another flow's. */
function formerLines({ rule, identity, source: { passage } }: Found): ChangeMatch['formerly'] {
  const at = identity === '' ? -1 : passage.text.indexOf(identity);
  const isOnce = at >= 0 && !passage.text.includes(identity, at + 1);
  return isOnce ? [{ rule: rule.id, evidence: lineAround(passage.text, at) }] : undefined;
}

function matchOf(found: Found): ChangeMatch {
  const { rule, blocks, message, starter, offset, identity } = found;
  const { passage, program } = found.source;
  const certain = blocks === 'always' || (blocks === 'unasked' && starter) || blocks === starter;
  const formerly = formerLines(found);
  const whenStarted =
    blocks === 'unasked' && !certain ? { rule, confidence: 'certain' as const, message, formerly } : undefined;
  const at = isScript(program.format) || program.format === 'unknown' ? statementStart(passage.text, offset) : offset;
  const evidence = lineAround(passage.text, at);
  return {
    rule,
    confidence: certain ? 'certain' : 'suspect',
    message,
    whenStarted,
    formerly,
    line: passage.lineAt(at),
    evidence,
    flow: identity.split(/,? /).every((part) => part && evidence.includes(part)) ? undefined : identity || 'unknown',
  };
}

async function outcomesOf(runs: Source[][], options: ProgramOptions, refused?: Judged['unexamined']): Promise<Outcome> {
  const all: Outcome = { found: [], capabilities: [] };
  const spent = new Set<ChangedProgram>();
  for (const sources of runs) {
    const { program } = sources[0] as Source;
    // Once one piece of a file is refused, the file is unexamined and its other pieces would only cost time.
    if (sources.length === 1 && spent.has(program)) continue;
    try {
      const { found, capabilities } = await outcomeOf(sources, options);
      all.found.push(...found);
      all.capabilities.push(...capabilities);
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      // Each file is tried alone, so that one cannot hide the findings of the others.
      if (sources.length > 1) runs.push(...sources.map((source) => [source]));
      else {
        spent.add(program);
        refused?.push({ change: program.change, reason: error.message });
      }
    }
  }
  return all;
}

/** Where equal behaviours differ in number, those on added lines are the new ones. */
function addedLast<Item extends Seen>(items: Item[]): Item[] {
  const isAdded = ({ source: { program, passage }, offset }: Seen): boolean =>
    program.change.added.includes(lineAround(passage.text, offset));
  return [...items.filter((item) => !isAdded(item)), ...items.filter(isAdded)];
}

function programOf(gathered: GatheredProgram, change: FileChange): ChangedProgram {
  const program = { ...gathered, change, sides: gathered.whole && widestSides(change, gathered.whole.versions) };
  // This is slow, and is asked only of a file that holds a flow or could join another in one.
  const added = lazy(() => endsNear(program));
  return {
    ...program,
    get added() {
      return added();
    },
  };
}

/** Whether a file is worth parsing by itself. */
function isWanted(program: ChangedProgram, { unfiltered, capabilities }: ProgramOptions): boolean {
  if (program.isJudged) return false;
  if (unfiltered || holdsFlow(program.ends)) return true;
  return capabilities === true && (program.added & (isScript(program.format) ? ANY_END : program.ends)) !== 0;
}

function groupsToJudge(programs: readonly ChangedProgram[], options: ProgramOptions): ChangedProgram[][] {
  const code = programs.filter(({ format }) => format !== 'manifest');
  return groupsOf(code, (program) => isWanted(program, options));
}

function asJudged(program: ChangedProgram): ChangedProgram[] {
  const { isJudged, judgedAs, change } = program;
  if (isJudged) return [program];
  return judgedAs === undefined ? [] : [{ ...program, sides: widestSides(change, { before: '', after: judgedAs }) }];
}

/** What a file does by itself is not new again, once it has been judged. */
async function withoutJudged(found: Found[], before: readonly Found[]): Promise<Found[]> {
  const judged = [...new Set(found.map(({ source }) => source.program))].flatMap(asJudged);
  const alone = await outcomesOf(
    judged.flatMap((program) => runsOf([program], 'after')),
    {},
  );
  const keyOf = ({ key }: Found): string => key;
  return introduced(found, introduced(alone.found, before, keyOf), keyOf);
}

export async function judgePrograms(
  changes: readonly FileChange[],
  gathered: readonly GatheredProgram[],
  options: ProgramOptions,
): Promise<Judged> {
  const programs = gathered.map((program, at) => programOf(program, changes[at] as FileChange));
  const judged: Judged = { matches: [], unexamined: [], capabilities: [] };
  const fresh: Found[] = [];
  const groups = groupsToJudge(programs, options);
  for (const group of groups) {
    // A file that is parted from its group is parsed only for what it can do alone.
    const runs = runsOf(group, 'after').filter(
      (run) => run.length > 1 || isWanted((run[0] as Source).program, options),
    );
    const after = await outcomesOf(runs, options, judged.unexamined);
    if (after.found.length + after.capabilities.length === 0) continue;
    const before = await outcomesOf(runsOf(group, 'before'), options);
    const found = introduced(addedLast(after.found), before.found, ({ key }) => key);
    fresh.push(...(await withoutJudged(found, before.found)));
    const known = new Set(before.capabilities.map(({ key }) => key));
    for (const { kind, name, key, source, offset } of after.capabilities) {
      if (!known.has(key))
        judged.capabilities.push({ kind, name, change: source.program.change, line: source.passage.lineAt(offset) });
    }
  }
  for (const { change } of [...new Set(groups.flat())].filter(isTooLongToFollow)) {
    if (!judged.unexamined.some((one) => one.change === change))
      judged.unexamined.push({ change, reason: 'its code is too long to follow from end to end' });
  }
  for (const found of fresh.length > 0 ? await withoutMoved(fresh, programs) : [])
    judged.matches.push({ change: found.source.program.change, match: matchOf(found) });
  for (const { change, sides = hunkSides(change) } of programs.filter(({ format }) => format === 'hooks')) {
    const taken = judged.matches.filter((one) => one.change === change).map(({ match }) => match.line);
    const { matches, hooks } = hookMatches(change.path, sides.before().passage().text, sides.after().passage(), taken);
    judged.matches.push(...matches.map((match) => ({ change, match })));
    if (options.capabilities)
      judged.capabilities.push(...hooks.map((hook) => ({ kind: 'install-hook' as const, change, ...hook })));
  }
  for (const { change, sides } of options.capabilities
    ? programs.filter(({ change }) => isManifest(change.path))
    : []) {
    judged.capabilities.push(
      ...newDependencies(change, sides).map((one) => ({ kind: 'dependency' as const, change, ...one })),
    );
  }
  return judged;
}

/** Behaviour that the commit takes out of one file and puts into another is not new. */
async function withoutMoved(fresh: Found[], programs: readonly ChangedProgram[]): Promise<Found[]> {
  if (fresh.every(({ blocks, starter }) => blocks !== 'always' && !starter)) return fresh;
  const holders = new Set(fresh.map(({ source }) => source.program));
  const others = programs.filter(
    (program) => !holders.has(program) && program.change.status !== 'added' && program.format !== 'hooks',
  );
  const removed: Found[] = [];
  for (const program of others) {
    if (!holdsFlow(endsIn(program.format, (program.sides ?? hunkSides(program.change)).before().bytes))) continue;
    const [before, after] = [
      await outcomesOf(runsOf([program], 'before'), {}),
      await outcomesOf(runsOf([program], 'after'), {}),
    ];
    removed.push(...introduced(before.found, after.found, ({ key }) => key));
  }
  // Moving it to where it runs unasked is a change of behaviour.
  return introduced(fresh, removed, ({ key, starter }) => `${key} ${starter}`);
}
