import { allRules } from '../../scan/catalog.ts';
import type { Rule } from '../../scan/rule.ts';
import { vendorPageOf } from '../../scan/vendor-pages.ts';
import { UserError } from '../../text/errors.ts';
import { didYouMean } from '../../text/suggest.ts';
import { defineCommand, EXIT, helpTable } from '../command.ts';
import { asJson } from '../report/print.ts';

/** One rule by its id, with or without the family, or else all whose ids start so. */
function rulesNamed(typed: string): Rule[] {
  const name = typed.toLowerCase();
  const exact = allRules().filter(({ id }) => id === name || id.endsWith(`/${name}`));
  const found =
    exact.length > 0 ? exact : allRules().filter(({ id }) => id.startsWith(name) || id.includes(`/${name}`));
  if (found.length > 0) return found;
  const ids = allRules().map(({ id }) => id);
  throw new UserError(`There is no rule "${typed}".`, didYouMean(name, ids) ?? 'Run "sallyport rules" for the list.');
}

function explanation({ id, category, summary, remedy }: Rule): string {
  const page = vendorPageOf(id);
  return [
    `${id} (${category})\n`,
    `${summary}\n`,
    `Remedy: ${remedy}\n`,
    ...(page ? [`The vendor's page: ${page}\n`] : []),
    'To accept a finding, add this to .github/sallyport/config.toml on the default branch:\n',
    `  [[scan.exceptions]]\n  rule = "${id}"\n  fingerprint = "FROM THE FINDING"\n  reason = "WHY IT IS SAFE"\n`,
  ].join('\n');
}

export default defineCommand({
  operands: '[ID...]',
  flags: { format: { type: 'string', choices: ['text', 'json'], default: 'text', help: 'How to print the rules' } },
  examples: ['sallyport rules', 'sallyport rules workflow', 'sallyport rules secret/github-token'],
  async run({ format }, names, io) {
    const rules = names.length > 0 ? names.flatMap(rulesNamed) : allRules();
    const plain = rules.map(({ id, category, summary, remedy }) => ({ id, category, summary, remedy }));
    if (format === 'json') io.stdout.write(asJson(plain));
    else if (rules.length === names.length) io.stdout.write(rules.map(explanation).join('\n'));
    else io.stdout.write(helpTable(rules.map(({ id, summary }) => [id, summary])));
    return EXIT.passed;
  },
});
