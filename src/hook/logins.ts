// The patch rules know which hosts have a use for a token, by its variable's name. A token that is spelt out has none.
import { Scanner } from '../scan/scanner.ts';
import type { ScanSettings } from '../scan/settings.ts';
import { type Content, knownTextOf, stringOf } from './command/content.ts';

/** The scheme, the host and the first folder, in characters that mean nothing to a shell. */
const PLACE = /^(\w+:\/\/)?(?:[^/@\s]*@)?([\w.-]+)(?::\d*)?(\/\w+\/)?/;

/** `secret/github-token` as `GITHUB_TOKEN`. */
const variableFor = (rule: string): string => rule.replace('secret/', '').replace(/\W/g, '_').toUpperCase();

/** The same login as commands that take each of its credentials from a variable with the usual name. */
export function loginAsCommands(login: Content, addresses: readonly string[], settings: ScanSettings): string[] {
  const scanner = new Scanner(settings);
  scanner.scanText(stringOf(login) ?? knownTextOf(login), { file: 'the login', origin: 'output' });
  const rules = scanner
    .report()
    .findings.flatMap(({ rule, category, confidence }) =>
      category === 'secret_leak' && confidence === 'certain' ? rule : [],
    );
  return addresses.flatMap((address) => {
    const [, scheme = 'https://', host, folder = '/'] = PLACE.exec(address) ?? [];
    if (host === undefined) return [];
    return [...new Set(rules)].map(
      (rule) => `curl -H "Authorization: $${variableFor(rule)}" ${scheme}${host}${folder}`,
    );
  });
}
