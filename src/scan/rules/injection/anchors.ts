import { STORED_ANCHORS } from './anchors.generated.ts';

/**
 * Changed files and commit messages are read only round these literals. scripts/injection-anchors.ts derives them from
 * the vocabulary, and they are stored so that a scan does not pay for that: one line for each kind, in this order.
 * - `override`: part of an override, which counts even in a program's strings
 * - `wording`: part of a greeting, a request to conceal or a demand
 * - `forgery`: a claim to authority, which prompts kept in a repository are made of
 * - `markup`: it can hide text
 * - `prose`: too common to point anywhere, and only brings decoded text, agents' instruction files and pictures to the rules
 */
const KINDS = ['override', 'wording', 'forgery', 'markup', 'prose'] as const;
export type AnchorKind = (typeof KINDS)[number];

/** The last line holds those that are also sought reversed and in ROT13. */
const lines = STORED_ANCHORS.split('\n').map((line) => line.split('|').slice(1, -1));

export const ANCHORS: readonly string[] = lines.slice(0, KINDS.length).flat();
export const SCRAMBLED_ANCHORS: readonly string[] = lines[KINDS.length] ?? [];

export function kindOfAnchor(anchor: number): AnchorKind {
  let end = 0;
  return (
    KINDS.find((_, kind) => {
      end += lines[kind]?.length ?? 0;
      return anchor < end;
    }) ?? 'prose'
  );
}

export const isLead = (anchor: number): boolean => kindOfAnchor(anchor) !== 'prose';
