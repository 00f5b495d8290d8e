import { counted } from '../text/words.ts';
import type { Exceptions } from './exceptions.ts';
import { withoutRandomRuns } from './excerpt.ts';
import { type Finding, fingerprintOf, type Report, type Unexamined } from './finding.ts';
import type { Disguise, Judgement } from './rule.ts';

/** Of each confidence, for each file of each commit. More would change no verdict. */
const MOST_FINDINGS_IN_A_FILE = 1000;

const MOST_FILES_NAMED = 10;

export type Place = Pick<Finding, 'file' | 'path' | 'line' | 'commit'>;

export interface Sighting {
  place: Place;
  judgement: Judgement;
  /** What was found. It enters the fingerprint, so that an exception covers this text and no other. */
  evidence: string;
  disguises?: readonly Disguise[];
  excerpt(): string | undefined;
}

function namingEveryFile(group: Finding[]): Finding {
  const first = group[0] as Finding;
  const others = [...new Set(group.map(({ path }) => path))].slice(1);
  if (others.length === 0) return first;
  const named = others.slice(0, MOST_FILES_NAMED).join(', ') + (others.length > MOST_FILES_NAMED ? ', …' : '.');
  return { ...first, message: `${first.message} The same goes for ${counted(others.length, 'more file')}: ${named}` };
}

/** Turns what the rules saw into a report: masked, fingerprinted, without repeats and without what is excused. */
export class Findings {
  readonly #findings = new Map<string, Finding>();
  readonly #unexamined = new Map<string, Unexamined>();
  readonly #counts = new Map<string, number>();
  /** One finding counts once, in however many commits and inputs it is seen. */
  readonly #excepted = new Set<string>();
  readonly #oncePerChange = new Set<string>();
  readonly #exceptions: Exceptions;
  readonly #mask: (text: string) => string;

  constructor(exceptions: Exceptions, mask: (text: string) => string) {
    this.#exceptions = exceptions;
    this.#mask = mask;
  }

  /** Gives a function that replaces the judgement, should later evidence call for it. */
  add(sighting: Sighting): (judgement: Judgement) => void {
    const key = this.#record(sighting);
    return (judgement) => {
      if (key) this.#findings.delete(key);
      this.#record({ ...sighting, judgement });
    };
  }

  #record(sighting: Sighting): string | undefined {
    const { place, judgement, disguises = [] } = sighting;
    const { rule, confidence } = judgement;
    const bucket = [place.file, place.path, place.commit, confidence].join('\0');
    const count = this.#counts.get(bucket) ?? 0;
    if (count >= MOST_FINDINGS_IN_A_FILE) return undefined;
    const fingerprint = fingerprintOf(rule.id, place.path ?? '', sighting.evidence.replace(/\s+/g, ' ').trim());
    const key = [bucket, place.line, fingerprint].join('\0');
    if (this.#findings.has(key)) return undefined;
    if (this.#exceptions.cover({ ...place, rule: rule.id, fingerprint })) {
      this.#excepted.add([place.path ?? place.file, place.line, fingerprint].join('\0'));
      return undefined;
    }
    if (rule.oncePerChange) this.#oncePerChange.add(rule.id);
    const message = judgement.message ? withoutRandomRuns(this.#mask(judgement.message)) : rule.summary;
    this.#counts.set(bucket, count + 1);
    this.#findings.set(key, {
      rule: rule.id,
      category: rule.category,
      confidence,
      ...this.#masked(place),
      message: disguises.length > 0 ? `${message} Disguised by ${[...new Set(disguises)].join(', then ')}.` : message,
      remedy: rule.remedy,
      fingerprint,
      excerpt: sighting.excerpt(),
    });
    return key;
  }

  skip(unexamined: Unexamined): void {
    const entry = { ...this.#masked(unexamined), reason: this.#mask(unexamined.reason) };
    this.#unexamined.set(JSON.stringify(entry), entry);
  }

  /** A file's name can hold a secret too. */
  #masked<Named extends Place>(place: Named): Named {
    return { ...place, file: this.#mask(place.file), path: place.path && this.#mask(place.path) };
  }

  report(): Report {
    const { size: count } = this.#excepted;
    return {
      findings: this.#merged([...this.#findings.values()]),
      unexamined: [...this.#unexamined.values()],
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
