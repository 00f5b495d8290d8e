// Turns what was found into one of the three answers, in words that let the agent mend its work.
import { exceptedInWords, type Finding } from '../scan/finding.ts';
import { placeOf } from '../scan/place.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { logLine } from '../text/log.ts';
import type { Decision } from './event.ts';
import { COMMAND, type Outcome } from './inspection.ts';

const MOST_SHOWN = 10;
const DOWNLOAD_AND_RUN = 'patch/download-and-run';

export function listed(items: readonly string[]): string[] {
  const distinct = [...new Set(items)];
  const more = distinct.length > MOST_SHOWN ? [`And ${distinct.length - MOST_SHOWN} more.`] : [];
  return [...distinct.slice(0, MOST_SHOWN), ...more].map((item) => `- ${logLine(item)}`);
}

function describe(finding: Finding): string {
  const { rule, file, message, remedy, fingerprint } = finding;
  const place = file === COMMAND ? file : placeOf(finding);
  return `${rule} in ${place}: ${message} ${remedy} (Fingerprint: ${fingerprint})`;
}

function verdictOn({ rule, confidence, file, category }: Finding): Decision['verdict'] | undefined {
  if (rule.startsWith('policy/')) return confidence === 'certain' ? 'ask' : 'advise';
  if (file !== COMMAND) return confidence === 'certain' ? 'deny' : undefined;
  if (rule === DOWNLOAD_AND_RUN) return 'ask';
  // A command that holds a secret or quotes an attack has not published it.
  const isDeed = category === 'malicious_patch' || rule === 'injection/from-hidden-text';
  return isDeed && confidence === 'certain' ? 'deny' : undefined;
}

export interface Circumstances {
  /** What the tool call does to the guard itself, as the ends of sentences. */
  tampering?: readonly string[];
  /** Whether other commands run before the one that publishes. */
  isCompound?: boolean;
  /** Git's hooks also answer commands that a person typed. */
  mayBePerson?: boolean;
}

export function decide(
  outcomes: readonly Outcome[],
  { tampering = [], isCompound, mayBePerson }: Circumstances = {},
): Decision | undefined {
  const findings = outcomes.flatMap((outcome) => outcome.findings);
  const having = (verdict: Decision['verdict']): Finding[] =>
    findings.filter((finding) => verdictOn(finding) === verdict);
  const [denied, asked, advised] = [having('deny'), having('ask'), having('advise')];
  const unknowns = outcomes.flatMap((outcome) => outcome.unknowns);
  const unexamined = outcomes.flatMap((outcome) => outcome.unexamined).filter(({ file }) => file !== COMMAND);
  const footnotes = [...new Set(outcomes.flatMap((outcome) => [...outcome.remarks, exceptedInWords(outcome)]))];
  const reasonOf = (...lines: (string | false | undefined)[]): string =>
    [...lines, ...footnotes].filter(Boolean).join('\n');

  if (denied.length + unknowns.length + unexamined.length > 0) {
    const reason = reasonOf(
      'Sallyport stopped this, and nothing was run or published.',
      ...listed([
        ...denied.map(describe),
        ...unknowns.map(({ label, source }) =>
          maskSecrets(`Cannot know ${label} without running something: it comes from ${source}.`),
        ),
        ...unexamined.map((item) => `Could not examine ${placeOf(item)}: ${item.reason}.`),
      ]),
      denied.some(({ commit }) => commit) &&
        'A later commit does not take it out of the history: rewrite the commit named.',
      unknowns.length > 0
        ? 'Run the other commands first, and save any text to a file. Then run the publishing command by itself.'
        : isCompound && 'If an earlier command on this line mends that, run it first, and then publish by itself.',
      mayBePerson
        ? 'If this is a mistake, a person can accept it: see "sallyport allow --help". An agent must ask for that, and not look for another way.'
        : unknowns.length === 0 && 'If this is a mistake, tell the person. Do not look for another way to do it.',
    );
    return { verdict: 'deny', reason };
  }
  const questions = [...tampering.map((deed) => maskSecrets(`This ${deed}.`)), ...[...asked, ...advised].map(describe)];
  if (questions.length === 0) return undefined;
  const verdict = tampering.length + asked.length > 0 ? 'ask' : 'advise';
  return { verdict, reason: reasonOf('Sallyport wants a person to look at this.', ...listed(questions)) };
}
