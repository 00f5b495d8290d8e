import { counted } from '../text/words.ts';
import { type Exceptions, NO_EXCEPTIONS, UNEXAMINED } from './exceptions.ts';
import { withoutRandomRuns } from './excerpt.ts';
import { type Finding, fingerprintOf, type Report, type Unexamined } from './finding.ts';
import { KNOWN_SECRET } from './known-secrets.ts';
import { withoutRepeatsOf } from './mask.ts';
import type { Disguise, Former, Judgement } from './rule.ts';
import { GENERIC } from './rules/secret/assigned.ts';

/** @limit Findings of each confidence for one file of one commit | The rest are not listed; the verdict is the same. */
const MOST_FINDINGS_IN_A_FILE = 1000;

const MOST_FILES_NAMED = 10;

const evenlySpaced = (text: string): string => text.replace(/\s+/g, ' ').trim();

export type Place = Pick<Finding, 'file' | 'path' | 'line' | 'commit'> & {
  /** The archive that holds the file. An exception for it covers its members. */
  container?: string | undefined;
};

export interface Sighting {
  place: Place;
  judgement: Judgement;
  /** What was found. It enters the fingerprint, so that an exception covers this text and no other. */
  evidence: string;
  flow?: string | undefined;
  /** The evidence is a secret, which no other finding may show either. */
  isSecret?: boolean;
  disguises?: readonly Disguise[];
  excerpt(): string | undefined;
}

/**
 * What enters the fingerprint. Fingerprints are printed in public logs, where a digest of a live secret would let anyone
 * test guesses at it, so a named value goes by its message, which holds the name.
 */
function identityOf({ judgement: { rule, message = '' }, evidence, flow = '' }: Sighting): string {
  return rule.id === KNOWN_SECRET.id ? message : evenlySpaced(`${evidence.replaceAll('\0', '')} ${flow}`);
}

interface InTurn<Item> {
  item: Item;
  turn: number;
}

const inOrder = <Item>(items: Map<string, InTurn<Item>>): Item[] =>
  [...items.values()].sort((a, b) => a.turn - b.turn).map(({ item }) => item);

function namingEveryFile(group: Finding[]): Finding {
  const first = group[0] as Finding;
  const others = [...new Set(group.map(({ path }) => path))].slice(1);
  if (others.length === 0) return first;
  const named = others.slice(0, MOST_FILES_NAMED).join(', ') + (others.length > MOST_FILES_NAMED ? ', …' : '.');
  return { ...first, message: `${first.message} The same goes for ${counted(others.length, 'more file')}: ${named}` };
}

/** Turns what the rules saw into a report: masked, fingerprinted, without repeats and without what is excused. */
export class Findings {
  readonly #findings = new Map<string, InTurn<Finding>>();
  readonly #unexamined = new Map<string, InTurn<Unexamined>>();
  readonly #counts = new Map<string, number>();
  /** One finding counts once, in however many commits and inputs it is seen. */
  readonly #excepted = new Set<string>();
  /** What a commit has shown is not listed again for the net change. */
  readonly #inCommits = new Set<string>();
  readonly #withoutCommit = new Map<string, string>();
  readonly #secrets = new Set<string>();
  readonly #oncePerChange = new Set<string>();
  readonly #exceptions: Exceptions;
  readonly #mask: (text: string) => string;
  #turn = 0;

  constructor(exceptions: Exceptions, mask: (text: string) => string) {
    this.#exceptions = exceptions;
    this.#mask = mask;
  }

  /** Gives a function that replaces the judgement, should later evidence call for it. */
  add(sighting: Sighting): (judgement: Judgement) => void {
    const turn = this.#turn;
    const key = this.#record(sighting, turn);
    return (judgement) => {
      if (key) this.#findings.delete(key);
      this.#record({ ...sighting, judgement }, turn);
    };
  }

  /** Keeps this place in the report for what is recorded later, so that its order does not depend on threads. */
  keepTurn(): (record: () => void) => void {
    const kept = this.#turn + 1;
    this.#turn += 2;
    return (record) => {
      const current = this.#turn;
      this.#turn = kept;
      record();
      this.#turn = current;
    };
  }

  #record(sighting: Sighting, turn: number): string | undefined {
    const { judgement, disguises = [] } = sighting;
    const { container, ...place } = sighting.place;
    if (sighting.isSecret) this.#secrets.add(sighting.evidence);
    const { rule, confidence } = judgement;
    const bucket = [place.file, place.path, place.commit, confidence].join('\0');
    const count = this.#counts.get(bucket) ?? 0;
    if (count >= MOST_FINDINGS_IN_A_FILE) return undefined;
    const evidence = identityOf(sighting);
    const fingerprint = fingerprintOf(rule.id, place.path ?? '', evidence);
    const anywhere = [place.file, confidence, fingerprint].join('\0');
    const key = [bucket, place.line, fingerprint].join('\0');
    if (place.commit !== undefined) this.#inCommits.add(anywhere);
    else if (this.#inCommits.has(anywhere)) return undefined;
    else this.#withoutCommit.set(key, anywhere);
    if (this.#findings.has(key)) return undefined;
    if (this.#isExcepted(rule.id, sighting.place, evidence, fingerprint) || this.#wasExcepted(sighting)) {
      this.#excepted.add([place.path ?? place.file, place.line, fingerprint].join('\0'));
      return undefined;
    }
    if (rule.oncePerChange) this.#oncePerChange.add(rule.id);
    const message = judgement.message ? withoutRandomRuns(this.#mask(judgement.message)) : rule.summary;
    this.#counts.set(bucket, count + 1);
    const item: Finding = {
      rule: rule.id,
      category: rule.category,
      confidence,
      ...this.#masked(place),
      message: disguises.length > 0 ? `${message} Disguised by ${[...new Set(disguises)].join(', then ')}.` : message,
      remedy: rule.remedy,
      fingerprint,
      excerpt: sighting.excerpt(),
    };
    this.#findings.set(key, { item, turn });
    return key;
  }

  #isExcepted(rule: string, { file, path, container }: Place, evidence: string, fingerprint: string): boolean {
    const { cover } = this.#exceptions;
    if (cover({ file, path, rule, fingerprint })) return true;
    return (
      container !== undefined &&
      cover({ file, path: container, rule, fingerprint: fingerprintOf(rule, container, evidence) })
    );
  }

  /** Version 0.1.0 also kept the NULs in its evidence, knew many secrets only as generic ones, and a flow by its line. */
  #wasExcepted(sighting: Sighting): boolean {
    if (this.#exceptions === NO_EXCEPTIONS) return false;
    const { place, judgement, evidence, isSecret, flow } = sighting;
    const { file, path } = place;
    const line = flow && identityOf({ ...sighting, flow: undefined });
    if (line && this.#isExcepted(judgement.rule.id, place, line, fingerprintOf(judgement.rule.id, path ?? '', line)))
      return true;
    const isNamed = ({ rule, evidence, and }: Former): boolean =>
      this.#exceptions.name({
        file,
        path,
        rule,
        fingerprint: fingerprintOf(rule, path ?? '', evenlySpaced(evidence)),
      }) &&
      (!and || isNamed(and));
    const rules = isSecret ? [judgement.rule, GENERIC] : [judgement.rule];
    return [...rules.map(({ id }) => ({ rule: id, evidence })), ...(judgement.formerly ?? [])].some(isNamed);
  }

  skip(unexamined: Unexamined, container?: string): void {
    const { file, path } = unexamined;
    // Only a file can be accepted unread: a whole patch or range has no path.
    if (path !== undefined && this.#isExcepted(UNEXAMINED, { file, path, container }, '', '')) {
      this.#excepted.add(`${container ?? path}\0${UNEXAMINED}`);
      return;
    }
    const entry = { ...this.#masked(unexamined), reason: this.#mask(unexamined.reason) };
    const key = JSON.stringify(entry);
    const turn = Math.min(this.#turn, this.#unexamined.get(key)?.turn ?? this.#turn);
    this.#unexamined.set(key, { item: entry, turn });
  }

  /** A file's name can hold a secret too. */
  #masked<Named extends Place>(place: Named): Named {
    return { ...place, file: this.#mask(place.file), path: place.path && this.#mask(place.path) };
  }

  report(): Report {
    for (const [key, anywhere] of this.#withoutCommit) if (this.#inCommits.has(anywhere)) this.#findings.delete(key);
    const { size: count } = this.#excepted;
    const hide = withoutRepeatsOf(this.#secrets);
    const findings = inOrder(this.#findings).map((finding) => ({
      ...finding,
      message: hide(finding.message),
      excerpt: finding.excerpt && hide(finding.excerpt),
    }));
    return {
      findings: this.#merged(findings),
      unexamined: inOrder(this.#unexamined),
      ...(count > 0 && { excepted: { count, file: this.#exceptions.file } }),
    };
  }

  #merged(findings: Finding[]): Finding[] {
    if (this.#oncePerChange.size === 0) return findings;
    const groups = new Map<string | Finding, Finding[]>();
    for (const finding of findings) {
      const key = this.#oncePerChange.has(finding.rule) ? `${finding.rule}\0${finding.file}` : finding;
      if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
    }
    return [...groups.values()].map(namingEveryFile);
  }
}
