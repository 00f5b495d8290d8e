import type { Base } from '../git/base-search.ts';
import type { Change, Changes, FileChange } from '../git/change.ts';
import { Budget, LimitReached } from '../text/budget.ts';
import { countLineBreaks, rowFinder } from '../text/lines.ts';
import { lazy } from '../text/memo.ts';
import type { HitsByGroup } from './anchors.ts';
import { CHANGE_RULES } from './catalog.ts';
import { NO_EXCEPTIONS } from './exceptions.ts';
import { excerptOf, shorten } from './excerpt.ts';
import type { Capability, Report, Unexamined } from './finding.ts';
import { Findings, type Place } from './findings.ts';
import { type KnownSecret, knownSecretRules } from './known-secrets.ts';
import { Links } from './links.ts';
import { Matcher, subjectOf } from './matcher.ts';
import { isSecret, type LocatedMatch } from './matches.ts';
import { Provenance } from './provenance/provenance.ts';
import type { ChangeMatch, ChangeRules, Origin, Subject } from './rule.ts';
import { injectionRules } from './rules/injection/index.ts';
import { CommitPrograms } from './rules/patch/programs/commit.ts';
import type { PlacedTask } from './rules/patch/programs/gathering.ts';
import { programAnchors } from './rules/patch/programs/prefilter.ts';
import type { ProgramOptions } from './rules/patch/programs/program.ts';
import { secretRules } from './rules/secret/index.ts';
import { lendMatcher, maskWith } from './secrets.ts';
import type { ScanSettings } from './settings.ts';
import { TaskQueue } from './tasks/queue.ts';
import type { Judged, Task } from './tasks/task.ts';
import { type Passage, unnamedValuesIn } from './unnamed.ts';

const PART = 2 * 1024 * 1024;
const OVERLAP = 64 * 1024;
/** @limit Capabilities listed for one scan | The rest are not listed. */
const MAX_CAPABILITIES = 500;
const INPUTS: readonly Origin[] = ['trusted', 'mixed', 'untrusted'];
const PUBLISHED: readonly Origin[] = ['output', 'history', 'change'];

export interface ScannerOptions extends ScanSettings, ProgramOptions {
  secrets?: readonly KnownSecret[];
  signal?: AbortSignal | undefined;
}

export interface TextPlace extends Omit<Place, 'line' | 'container'> {
  origin: Origin;
  /** The line of its file on which the text starts. */
  firstLine?: number;
}

type LineAt = (offset: number) => number | undefined;

function matcherOf(known: readonly KnownSecret[]): Matcher {
  const changeAnchors = [...CHANGE_RULES.map(({ anchors }) => anchors), programAnchors()];
  return new Matcher([secretRules, ...knownSecretRules(known)], [injectionRules], changeAnchors);
}

/** A matcher takes milliseconds to build and holds no findings, so scanners without secrets of their own share one. */
const builtInMatcher = lazy(() => {
  const matcher = matcherOf([]);
  lendMatcher(matcher);
  return matcher;
});

/** Texts and changes in, one report out. Scan what the agent read before what it wrote. */
export class Scanner {
  readonly #matcher: Matcher;
  readonly #findings: Findings;
  readonly #policy: ScanSettings['policy'];
  readonly #links = new Links();
  readonly #provenance = new Provenance();
  readonly #tasks: TaskQueue;
  readonly #programOptions: ProgramOptions;
  readonly #capabilities = new Map<string, Capability>();
  #programs: CommitPrograms<Place> | undefined;

  constructor({ secrets = [], shapes = [], exceptions = NO_EXCEPTIONS, policy, signal, ...rest }: ScannerOptions = {}) {
    this.#tasks = new TaskQueue(signal);
    this.#matcher = secrets.length + shapes.length > 0 ? matcherOf([...secrets, ...shapes]) : builtInMatcher();
    this.#findings = new Findings(exceptions, this.#mask);
    this.#policy = policy;
    this.#programOptions = rest;
  }

  scanText(text: string | Buffer, { origin, file, path, commit, firstLine = 1 }: TextPlace): void {
    const place = { file, path, commit };
    const whole = typeof text === 'string' ? Buffer.from(text) : text;
    if (INPUTS.includes(origin)) this.#provenance.read(whole, origin, place, firstLine);
    for (let start = 0, line = firstLine; ; start += PART) {
      const isLast = start + PART + OVERLAP >= whole.length;
      const bytes = isLast && start === 0 ? whole : whole.subarray(start, start + PART + OVERLAP);
      const rowAt = rowFinder(bytes);
      const lineAt: LineAt = (offset) => line + rowAt(offset);
      this.#scanSubject(subjectOf(bytes, origin), place, lineAt);
      if (!INPUTS.includes(origin)) this.#provenance.wrote(bytes, place, lineAt);
      if (isLast) return;
      line += countLineBreaks(bytes.subarray(0, PART));
    }
  }

  /**
   * Finds the credentials in JSON that only the names round them give away. `pathAt` says which value holds a byte, or
   * nothing for a value that is a text of its own. Gives the secrets, so that they can be kept from a model.
   */
  scanNamedValues(json: Buffer, { origin, file }: TextPlace, pathAt: (offset: number) => string | undefined): string[] {
    const subject = subjectOf(json, origin);
    const { matches, limit } = this.#matcher.match(subject, true);
    if (limit) this.#skipAtLimit(new LimitReached(limit), { file });
    return matches.flatMap((match) => {
      const path = pathAt(match.end - 1);
      if (path === undefined) return [];
      this.#record([match], subject, { file, path: path || undefined }, () => 1);
      return match.text;
    });
  }

  scanChanges(file: string, changes: Changes, bytes = 0): Promise<void> {
    this.#tasks.expect(bytes);
    return this.together(() => this.#scanInput(file, changes, this.#programs as CommitPrograms<Place>));
  }

  /**
   * The patches that `scan` reads are taken for one series, and an input is read while the code of those before it is
   * still being parsed.
   */
  async together(scan: () => Promise<void>): Promise<void> {
    if (this.#programs) return scan();
    const programs = new CommitPrograms<Place>(this.#programOptions);
    this.#programs = programs;
    try {
      await scan();
    } finally {
      this.#programs = undefined;
      await this.#runAll(programs.take(true));
      await this.#tasks.drain();
    }
  }

  skip(unexamined: Unexamined): void {
    this.#findings.skip(unexamined);
  }

  /** Call it before `report`, so that nothing which the repository already held is traced to a stranger. */
  consult(base: Base): Promise<void> {
    return this.#provenance.consult(base);
  }

  report(): Report {
    for (const { place, judgement, value, line } of this.#provenance.traces()) {
      this.#findings.add({ place, judgement, evidence: value, excerpt: () => shorten(this.#mask(line)) });
    }
    const report = this.#findings.report();
    return this.#programOptions.capabilities ? { ...report, capabilities: [...this.#capabilities.values()] } : report;
  }

  readonly #mask = (text: string): string => {
    const bytes = Buffer.from(text);
    return maskWith(this.#matcher.match(subjectOf(bytes, 'output'), true), bytes);
  };

  async #scanInput(file: string, changes: Changes, programs: CommitPrograms<Place>): Promise<void> {
    const judged = this.#policy?.watch(changes, ({ path, commit, ...match }) =>
      this.#add(match, { file, path, commit }),
    );
    try {
      for await (const batch of judged ?? changes) {
        for (const change of batch) {
          if (change.kind === 'file' && programs.endsBefore(change)) await this.#runAll(programs.take());
          const pending = this.#scanChange(file, change, programs);
          if (pending) await pending;
        }
      }
    } finally {
      await this.#runAll(programs.endInput());
    }
  }

  #scanChange(file: string, change: Change, programs: CommitPrograms<Place>): Promise<unknown> | undefined {
    if (change.kind === 'message') this.scanText(change.text, { file, commit: change.commit, origin: 'history' });
    else if (change.kind === 'file') return this.#scanFile(file, change, programs);
    else this.#findings.skip({ file, path: change.path, reason: change.reason, cause: change.cause }, change.container);
    return undefined;
  }

  #scanFile(file: string, named: FileChange, programs: CommitPrograms<Place>): Promise<unknown> | undefined {
    const place = { file, path: named.path, commit: named.commit, container: named.container };
    const change = named.container === undefined ? named : named.with({ path: named.innerPath });
    if (change.net === 'code') return programs.add(change, place);
    const { path, added } = change;
    this.#tasks.noteRead(added.length);
    if (change.status === 'added' || change.oldPath !== undefined) {
      this.#scanSubject(subjectOf(Buffer.from(path), 'history'), place, () => undefined);
    }
    const subject = subjectOf(added, 'change', path);
    const hits = this.#scanSubject(subject, place, (offset) => (change.binary ? undefined : change.lineAt(offset)));
    for (const passage of unnamedValuesIn(change)) this.#scanPassage(passage, path, place);
    this.#provenance.wrote(added, place, (offset) => change.lineAt(offset), change);
    const called = CHANGE_RULES.filter((rules, group) => hits[group] || rules.wants(change));
    const gathering = programs.add(change, place, hits[CHANGE_RULES.length]);
    return called.length > 0 ? Promise.all([gathering, this.#judgeChange(called, change, hits, place)]) : gathering;
  }

  #scanPassage({ bytes, start, end, line }: Passage, path: string, place: Place): void {
    const subject = subjectOf(bytes, 'change', path);
    const { matches, limit } = this.#matcher.match(subject, true);
    if (limit) this.#skipAtLimit(new LimitReached(limit), place);
    const added = matches.filter((match) => match.start >= start && match.end <= end);
    if (added.length > 0) this.#record(added, subject, place, () => line);
  }

  async #runAll(tasks: readonly PlacedTask<Place>[]): Promise<void> {
    for (const { task, places } of tasks) await this.#run(task, places);
  }

  #run(task: Task, places: readonly Place[]): Promise<void> {
    const inTurn = this.#findings.keepTurn();
    return this.#tasks.add(task, (judged) => inTurn(() => this.#use(judged, task.changes, places)));
  }

  #use({ matches, unexamined, capabilities }: Judged<number>, changes: FileChange[], places: readonly Place[]): void {
    for (const { change, match } of matches) this.#link(match, changes[change] as FileChange, places[change] as Place);
    for (const { change, reason } of unexamined) this.#skipAtLimit(new LimitReached(reason), places[change] as Place);
    for (const { change, kind, name, line } of capabilities) {
      const { file, path = '' } = places[change] as Place;
      const key = `${kind} ${name} ${kind === 'install-hook' || kind === 'dynamic-code' ? path : ''}`;
      if (this.#capabilities.has(key) || this.#capabilities.size >= MAX_CAPABILITIES) continue;
      const masked = { name: shorten(this.#mask(name)), file: this.#mask(file), path: this.#mask(path) };
      this.#capabilities.set(key, { kind, ...masked, line });
    }
  }

  #link(match: ChangeMatch, { path }: FileChange, place: Place): void {
    const { starts = [], whenStarted } = match;
    const revise = this.#add(match, place);
    if (whenStarted) this.#links.awaitStart(path, () => revise(whenStarted));
    for (const started of starts) this.#links.start(started);
  }

  async #judgeChange(called: ChangeRules<Task>[], change: FileChange, hits: HitsByGroup, place: Place): Promise<void> {
    for (const rules of called) {
      try {
        const ownHits = hits[CHANGE_RULES.indexOf(rules)] ?? [];
        const found = await rules.inspect(change, ownHits, new Budget(change.added.length));
        if (Array.isArray(found)) for (const judgement of found) this.#link(judgement, change, place);
        else await this.#run(found, [place]);
      } catch (error) {
        this.#skipAtLimit(error, place);
      }
    }
  }

  #add(judgement: ChangeMatch, place: Place): ReturnType<Findings['add']> {
    const { line, evidence = '' } = judgement;
    const excerpt = (): string | undefined => shorten(this.#mask(evidence)) || undefined;
    return this.#findings.add({ place: { ...place, line }, judgement, evidence, flow: judgement.flow, excerpt });
  }

  #hear({ bytes }: Subject, place: Place): void {
    try {
      this.#links.hear(bytes);
    } catch (error) {
      this.#skipAtLimit(error, place);
    }
  }

  #skipAtLimit(error: unknown, { file, path, container }: Place): void {
    if (!(error instanceof LimitReached)) throw error;
    this.#findings.skip({ file, path, reason: error.message, cause: 'limit' }, container);
  }

  #scanSubject(subject: Subject, place: Place, lineAt: LineAt): HitsByGroup {
    const { matches, limit, hits } = this.#matcher.match(subject);
    if (limit) this.#skipAtLimit(new LimitReached(limit), place);
    if (PUBLISHED.includes(subject.origin)) this.#hear(subject, place);
    if (matches.length > 0) this.#record(matches, subject, place, lineAt);
    return hits;
  }

  #record(matches: LocatedMatch[], subject: Subject, place: Place, lineAt: LineAt): void {
    const secrets = matches.filter(isSecret);
    for (const match of matches) {
      const revise = this.#findings.add({
        place: { ...place, line: lineAt(match.start) },
        judgement: isSecret(match) && INPUTS.includes(subject.origin) ? readNotLeaked(match) : match,
        evidence: match.text,
        isSecret: isSecret(match),
        disguises: match.disguises,
        excerpt: () => excerptOf(subject.bytes, match, secrets, this.#mask),
      });
      const { whenEchoed } = match;
      if (whenEchoed) this.#links.awaitEcho(whenEchoed, () => revise(whenEchoed));
    }
  }
}

/** A secret that the agent was shown is worth rotating, but the agent has not leaked it. */
function readNotLeaked(match: LocatedMatch): LocatedMatch {
  const message = `${match.message ?? match.rule.summary} It stands in the agent's input, not in its output.`;
  return { ...match, confidence: 'suspect', message };
}
