import type { Confidence } from '../../finding.ts';
import type { TextRules } from '../../rule.ts';
import { ASSIGNMENT_FINDERS, CONNECTION_PASSWORD, GENERIC } from './assigned.ts';
import { CLUSTER_FINDERS, CLUSTER_SECRET } from './cluster-secret.ts';
import { exposureRule } from './exposure.ts';
import { expand, type Forms } from './form.ts';
import { FORMAT_FINDERS, FORMAT_RULES } from './formats.ts';
import { type Candidate, onePerSecret } from './merge.ts';
import { CURL_PASSWORD, PASSWORD_FINDERS, URL_PASSWORD } from './password.ts';
import { PrefixedForm } from './prefixed.ts';
import { KEY_FINDERS, PRIVATE_KEY } from './private-key.ts';
import { isOrdinaryAsWritten } from './scrambled.ts';
import { PREFIXED, PUBLISHABLE } from './shapes/index.ts';
import { NAMED } from './shapes/named.ts';
import { type Finder, Window } from './window.ts';

function prefixedFinders(shapes: Forms, confidence: Confidence): Finder[] {
  return Object.entries(shapes).flatMap(([name, forms]) =>
    expand(forms).map((form) => new PrefixedForm(name, form, confidence)),
  );
}

function groupByAnchor(finders: readonly Finder[]): Map<string, Finder[]> {
  const groups = new Map<string, Finder[]>();
  for (const finder of finders) {
    const anchor = finder.anchor.toLowerCase();
    const group = groups.get(anchor);
    if (group) group.push(finder);
    else groups.set(anchor, [finder]);
  }
  return groups;
}

/** Finders as one set of rules, which the scanner runs on a text and on what each disguise hides in it. */
export function rulesOf(finders: readonly Finder[]): Omit<TextRules, 'rules'> {
  const byAnchor = groupByAnchor(finders);
  const anchors = [...byAnchor.keys()];
  const groups = [...byAnchor.values()];
  return {
    anchors,
    scrambledAnchors: anchors.filter((_, at) => groups[at]?.some(({ plainOnly }) => !plainOnly)),
    *inspect(subject, hits, budget) {
      const window = new Window(subject, budget);
      const candidates: Candidate[] = [];
      try {
        for (const { anchor, offset } of hits) {
          for (const finder of groups[anchor] as Finder[]) {
            if (finder.screen?.(subject.bytes, offset) === false) continue;
            window.moveTo(offset);
            const found = finder.find(window);
            if (!found) continue;
            for (const match of [found].flat()) {
              if (!isOrdinaryAsWritten(subject, match)) candidates.push({ ...match, yields: finder.yields });
            }
          }
        }
      } finally {
        // What was found before the budget ran out still counts.
        yield* onePerSecret(candidates);
      }
    },
  };
}

export const secretRules: TextRules = {
  get rules() {
    const named = Object.keys({ ...PREFIXED, ...PUBLISHABLE, ...NAMED }).map(exposureRule);
    return [
      ...named,
      PRIVATE_KEY,
      URL_PASSWORD,
      CURL_PASSWORD,
      CONNECTION_PASSWORD,
      ...FORMAT_RULES,
      CLUSTER_SECRET,
      GENERIC,
    ];
  },
  ...rulesOf([
    ...prefixedFinders(PREFIXED, 'certain'),
    ...prefixedFinders(PUBLISHABLE, 'suspect'),
    ...KEY_FINDERS,
    ...PASSWORD_FINDERS,
    ...ASSIGNMENT_FINDERS,
    ...FORMAT_FINDERS,
    ...CLUSTER_FINDERS,
  ]),
};
