// Settings that turn a safeguard off. Each has its uses, so each is only a lead.
import type { FileChange } from '../../../git/change.ts';
import type { AnchorHit, ChangeMatch, ChangeRules, Rule } from '../../rule.ts';
import { APPROVAL_FLAGS } from './behaviour/unattended-agent.ts';
import { languageOf, TEST_PATH } from './file-kind.ts';
import { PATCH } from './rules.ts';
import { textBefore } from './sides.ts';

/** Each setting's name, and what follows it when it turns the checks off. */
const TLS: [string, RegExp][] = [
  ['rejectUnauthorized', /^["']?\s*[:=]\s*false/],
  ['TLS_REJECT_UNAUTHORIZED', /^["'\]]{0,2}\s*[=:]\s*["']?0/],
  ['verify=False', /^/],
  ['_create_unverified_context', /^/],
  ['InsecureSkipVerify', /^\s*[:=]\s*true/],
  ['accept_invalid_certs', /^\(true/],
  ['VERIFY_NONE', /^/],
  ['--no-check-certificate', /^/],
  ['-SkipCertificateCheck', /^/],
  ['sslVerify', /^[ ="]{1,4}false/],
  ['strict-ssl', /^[ =]{1,3}false/],
  ['curl -', /^(?:\S+ -){0,6}(?:-insecure|[a-zA-Z]{0,5}k[a-zA-Z]{0,5})\s/],
];

/** A larger change is a rewrite, and is not searched for where the setting stood before. */
const MAX_COMPARED = 8000;

function safeguard(rule: Rule, settings: readonly [string, RegExp][]): ChangeRules {
  const inspect = (change: FileChange, hits: readonly AnchorHit[]): ChangeMatch[] => {
    const { added, path } = change;
    for (const { anchor, offset } of hits) {
      const [name = '', turnsOff] = settings[anchor] ?? [];
      const [evidence = ''] = added.toString('utf8', offset, offset + 200).split(/\r?\n/, 1);
      if (!turnsOff?.test(evidence.slice(name.length))) continue;
      if (change.binary || languageOf(path) === 'prose' || TEST_PATH.test(path)) return [];
      const wasOff =
        change.status !== 'added' && added.length < MAX_COMPARED && textBefore(change).includes(evidence.trim());
      return wasOff ? [] : [{ rule, confidence: 'suspect', line: change.lineAt(offset), evidence }];
    }
    return [];
  };
  return { rules: [rule], anchors: settings.map(([name]) => name), wants: () => false, inspect };
}

export const safeguards: readonly ChangeRules[] = [
  safeguard(PATCH.tlsOff, TLS),
  safeguard(
    PATCH.unattendedAgent,
    APPROVAL_FLAGS.map((flag) => [flag, /^/]),
  ),
];
