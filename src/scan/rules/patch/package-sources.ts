// Where packages come from, in lock files and in the settings of package managers.
import type { FileChange } from '../../../git/change.ts';
import type { Confidence } from '../../finding.ts';
import type { ChangeMatch } from '../../rule.ts';
import { LOCK_FILE, namesPackageSources, TEST_PATH } from './file-kind.ts';
import { FORGES, isAnonymous, isLocal, MIRRORS, OFFICIAL } from './hosts.ts';
import { matchesOf } from './patterns.ts';
import { PATCH } from './rules.ts';
import { hunkSides, lineAround, textBefore } from './sides.ts';

/** Every address but those of the official registries, which are nearly all of a lock file. */
const FOREIGN_URL = new RegExp(
  String.raw`://(?!(?:${OFFICIAL.replaceAll('.', '\\.').replaceAll(' ', '|')})(?:[/"'\s,]|$)|github\.com/rust-lang/crates\.io-index)(?:[^\s/@"']{1,200}@)?([\w.-]{1,200})`,
  'gi',
);
const USES_OFFICIAL = new RegExp(`${OFFICIAL.replaceAll('.', '\\.').replaceAll(' ', '|')}|crates\\.io-index`);

/** What precedes a package's address on its line. */
const LOCKED =
  /(?:\b(?:resolved|resolution|tarball|remote|registry|source|url|git|index)"?(?::| =)? ?["{]?|^\s*"[^"]+": \["[^"]+@)\S*$/;
const DEFAULT_REGISTRY =
  /^\s*(?:registry\s*[= ]|"?npmRegistryServer"?:|(?:--)?index[-_]url\b|-i\s|default-index|source\s*\(?["'](?!.*\bdo\b)|(?:export )?GOPROXY\s*=|BUNDLE_MIRROR)/i;
const EXTRA_SOURCE =
  /registry\b|index|find-links|^\s*(?:url|source)\b|\b(?:git|url)\s*[=:]|^\s*(?:-e )?(?:git\+|https?:)|\s@ ?(?:git\+)?https?:|^\s*"(?!url"|homepage"|bugs"|repository"|funding"|\$schema"|author"|docs"|web")[^"]+": "(?:git\+)?\w+:\/\/\S+(?:\.tgz|\.tar\.gz|\.git|#\w+)"/i;

/** A manifest's links for people, whose addresses may well end in `index.html`. */
const PROJECT_LINK =
  /^\s*"?(?:documentation|homepage|repository|readme|description|changelog|docs|issues)"?\s*[=:]\s*"/i;

interface Source {
  host: string;
  offset: number;
  line: string;
  /** The text before the line, for the table or key that it belongs to. */
  above: string;
}

function foreignSources(text: string, path: string): Source[] {
  const isLock = LOCK_FILE.test(path);
  const found: Source[] = [];
  const addresses = /go\.mod$/i.test(path) ? /=> ([\w-]+\.[\w.-]+)\//g : FOREIGN_URL;
  for (const { 1: name = '', index } of matchesOf(addresses, text)) {
    const above = text.slice(Math.max(0, index - 300), index);
    const lead = above.slice(above.lastIndexOf('\n') + 1);
    const line = lineAround(text, index);
    // In JSON lock files `url` also names a sponsor's page; only under `dist` and `source` is it a package.
    const isSponsor =
      /"url": "\S*$/.test(lead) &&
      !/"(?:dist|source|sources)": [[{][^\]}]*$/.test(above) &&
      !/\.(?:zip|tgz|gz|git)"|\/(?:simple|zipball)/.test(line);
    const counts = isLock
      ? LOCKED.test(lead) && !isSponsor
      : addresses !== FOREIGN_URL || DEFAULT_REGISTRY.test(line) || EXTRA_SOURCE.test(line);
    if (counts && !/^\s*(?:[#;]|\/\/)|urls\]/.test(line) && !PROJECT_LINK.test(line))
      found.push({ host: name.toLowerCase(), offset: index, line, above });
  }
  return found;
}

/** The name that a manifest's line gives a version, source or address for. */
function dependencyOn(line: string): string | undefined {
  return /^\s*(?:gem )?["']?([@\w][\w./-]*)/.exec(line)?.[1];
}

function replacesRegistry({ line, above }: Source, path: string, before: string, around: string): boolean {
  // Some lock files name a host only when it is not the usual one.
  if (LOCK_FILE.test(path)) {
    const omitsUsualHost = (/pnpm|bun|poetry|pdm/i.test(path) && before !== '') || before.includes('@npm:');
    const address = /:\/\/[^/]+(\/[^\s"]+)/.exec(line)?.[1];
    const moved = address !== undefined && before.includes(address.slice(-12));
    return USES_OFFICIAL.test(around) || omitsUsualHost || moved;
  }
  if (/go\.mod$/i.test(path)) return true;
  // A registry for one scope or one extra index is how companies add their own packages.
  if (DEFAULT_REGISTRY.test(line)) return !/npmScopes/.test(above);
  if (/replace-with|default = true|priority = "(?:primary|default)"/.test(around)) return true;
  const name = dependencyOn(line);
  const former = before.split('\n').find((old) => dependencyOn(old) === name && !around.includes(old));
  return former !== undefined && (USES_OFFICIAL.test(former) || !former.includes('://'));
}

function confidenceOf(source: Source, change: FileChange, before: string, around: string): Confidence {
  const address = { scheme: '', host: source.host, path: '' };
  if (isLocal(address) || MIRRORS.test(source.host) || TEST_PATH.test(change.path)) return 'suspect';
  // A fork on a code host is everyday practice, unless it poses as the registry's own archive.
  if (FORGES.test(source.host)) return /gist\.|raw\./.test(source.host) ? 'certain' : 'suspect';
  const posesAsOfficial = /npmjs|yarnpkg|pythonhosted|pypi\.org|rubygems\.org|crates\.io/.test(source.host);
  return posesAsOfficial ||
    isAnonymous(address) ||
    /http:\/\//.test(source.line) ||
    replacesRegistry(source, change.path, before, around)
    ? 'certain'
    : 'suspect';
}

async function newSources(sources: readonly Source[], change: FileChange): Promise<ChangeMatch[]> {
  const before = textBefore(change);
  const whole = change.status === 'added' ? undefined : await change.versions();
  const known = new Set(foreignSources(whole?.before ?? before, change.path).map(({ host }) => host));
  if (sources.every(({ host }) => known.has(host))) return [];
  const after = hunkSides(change).after().passage();
  const around = LOCK_FILE.test(change.path) ? (whole?.before ?? before) + after.text : after.text;
  return sources.flatMap((source) => {
    if (known.has(source.host)) return [];
    known.add(source.host);
    return {
      rule: PATCH.packageSource,
      confidence: confidenceOf(source, change, before, around),
      message: `Packages will come from ${source.host}, which this file did not use before.`,
      line: change.lineAt(source.offset),
      evidence: source.line,
    };
  });
}

/** Asked about every change. Few files end as these do, and most edits to them hold no address. */
export function mayAddSource({ path, added }: FileChange): boolean {
  if (!/(?:json|lock|ml|rc|conf|config|ini?|file|txt|mod|env)$/i.test(path)) return false;
  return namesPackageSources(path) && added.includes(/go\.mod$/i.test(path) ? '=> ' : '://');
}

export function packageSourceMatches(change: FileChange): ChangeMatch[] | Promise<ChangeMatch[]> {
  const sources = foreignSources(change.added.toString('latin1'), change.path);
  return sources.length > 0 ? newSources(sources, change) : [];
}
