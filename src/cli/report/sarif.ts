import type { Location, Log, ReportingDescriptor, Result } from 'sarif';
import { allRules } from '../../scan/catalog.ts';
import { type Finding, outcomeOf, type Report } from '../../scan/finding.ts';
import { placeOf } from '../../scan/place.ts';
import { VERSION } from '../version.ts';
import { levelOf } from './words.ts';

/** SARIF reads `[text](target)` as a link and `{0}` as a placeholder. */
function plain(text: string): { text: string } {
  return { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function locationOf({ file, path, line, excerpt }: Pick<Finding, 'file' | 'path' | 'line' | 'excerpt'>): Location {
  const name = Buffer.from(path ?? file).toString();
  const uri = name.split('/').map(encodeURIComponent).join('/');
  const region = { startLine: line ?? 1, snippet: excerpt === undefined ? undefined : { text: excerpt } };
  return { physicalLocation: { artifactLocation: { uri: uri.startsWith('/') ? `file://${uri}` : uri }, region } };
}

function descriptorOf({ rule: id, category, message, remedy }: Finding): ReportingDescriptor {
  const rule = allRules().find((known) => known.id === id);
  return {
    id,
    shortDescription: plain(rule?.summary ?? message),
    help: plain(rule?.remedy ?? remedy),
    properties: { tags: ['security', category] },
  };
}

function resultOf(finding: Finding, ruleIndex: number): Result {
  const { rule, category, confidence, file, commit, message, remedy, fingerprint } = finding;
  return {
    ruleId: rule,
    ruleIndex,
    level: levelOf(finding),
    message: plain(`${message} ${remedy}`),
    locations: [locationOf(finding)],
    partialFingerprints: { 'sallyport/v1': fingerprint },
    properties: { category, confidence, file, commit },
  };
}

export function reportAsSarif(report: Report): Log {
  const rules = [...new Map(report.findings.map((finding) => [finding.rule, finding])).values()].map(descriptorOf);
  const ids = rules.map(({ id }) => id);
  const toolExecutionNotifications = report.unexamined.map((item) => ({
    level: 'error' as const,
    message: plain(`Not examined: ${placeOf(item)}: ${item.reason}`),
    locations: [locationOf(item)],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Sallyport', version: VERSION, rules } },
        invocations: [{ executionSuccessful: report.unexamined.length === 0, toolExecutionNotifications }],
        results: report.findings.map((finding) => resultOf(finding, ids.indexOf(finding.rule))),
        properties: { outcome: outcomeOf(report), excepted: report.excepted },
      },
    ],
  };
}
