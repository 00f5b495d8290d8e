// New dependencies whose names imitate others.
import type { FileChange } from '../../../git/change.ts';
import { memoised } from '../../../text/memo.ts';
import type { Audit, PolicyMatch } from './audit.ts';
import { editOf, isActive } from './lines.ts';
import { isNearMiss } from './near-miss.ts';
import { POPULAR, type Registry } from './popular.ts';
import { POLICY } from './rules.ts';

/** @limit New dependencies of one manifest whose names are compared | The rest are not compared. */
const MAX_COMPARED = 2000;

interface Manifest {
  registry: Registry;
  file: RegExp;
  /** Its first group that matches is a package's name. */
  entry: RegExp;
}

const JSON_ENTRY = /"(@?[\w./-]{1,214})"\s*:\s*"(?:[\^~<>=v ]{0,4}\d|\*|latest"|next"|catalog:|dev-)/g;
const TOML_ENTRY = String.raw`^"?([\w.-]{1,100}?)"?(?:\.version)?\s*=\s*(?:\{|["'][\^~<>=*\d])|dependencies\.([\w-]+)\]`;
const QUOTED_REQUIREMENT = String.raw`(?:^|[[,]\s*)["']([\w.-]{1,100})\s*(?:["'[<>=~!;])`;

const MANIFESTS: readonly Manifest[] = [
  { registry: 'npm', file: /(?:^|\/)package\.json$/, entry: JSON_ENTRY },
  { registry: 'Packagist', file: /(?:^|\/)composer\.json$/, entry: JSON_ENTRY },
  { registry: 'PyPI', file: /(?:requirements[\w.-]*|requirements\/[^/]+)\.(?:txt|in)$/, entry: /^(\w[\w.-]{0,99})/g },
  {
    registry: 'PyPI',
    file: /(?:^|\/)(?:pyproject\.toml|pipfile|setup\.py)$/,
    entry: new RegExp(`${TOML_ENTRY}|${QUOTED_REQUIREMENT}`, 'g'),
  },
  {
    registry: 'NuGet',
    file: /\.(?:[cf]sproj|props)$/,
    entry: /^<Package(?:Reference|Version) Include="([\w.-]{1,100})"/g,
  },
  { registry: 'crates.io', file: /(?:^|\/)cargo\.toml$/, entry: new RegExp(TOML_ENTRY, 'g') },
  { registry: 'RubyGems', file: /(?:^|\/)gemfile$|\.gemspec$/, entry: /(?:^gem|_dependency)[ (]+["']([\w.-]{1,100})/g },
  {
    registry: 'Go',
    file: /(?:^|\/)go\.mod$/,
    entry: /^(?:require )?([\w.-]+\/[\w./-]+?)(?:[/.]v\d+)? v\d(?!.*indirect)/g,
  },
];

/** No registry is asked, so a near miss is found only of these names and of the manifest's own. */
const popularIn = memoised((registry) => POPULAR[registry as Registry].split(/\s+/));

function namesIn(text: string, { registry, entry }: Manifest): string[] {
  return [...text.matchAll(entry)].map((groups) => {
    const name = (groups.slice(1).find(Boolean) ?? '').toLowerCase();
    // PyPI and crates.io take these separators for the same, so nobody can register the other spelling.
    if (registry === 'PyPI') return name.replace(/[-_.]+/g, '-');
    return registry === 'npm' ? name : name.replaceAll('_', '-');
  });
}

const manifestAt = (path: string): Manifest | undefined => MANIFESTS.find(({ file }) => file.test(path.toLowerCase()));

/** Whether a line of a file does no more than name a package from the usual registry, with its version. */
export function namesDependency(path: string, text: string): boolean {
  const manifest = manifestAt(path);
  if (!manifest || /:\/\/|\b(?:git|path|url|registry|package|github)\b["']?\s*[=:]|=>|[;&|$`(]/.test(text))
    return false;
  const entries = namesIn(text.replace(/\s*\/\/ indirect$/, ''), manifest).length;
  // In JSON, one line can hold a script beside a dependency.
  return entries > 0 && (manifest.entry !== JSON_ENTRY || /^"[^"]*":\s*"[^"]*",?$/.test(text));
}

export class DependencyAudit implements Audit {
  readonly #matches: PolicyMatch[] = [];

  async see(change: FileChange): Promise<void> {
    const { path, commit } = change;
    const manifest = manifestAt(path);
    if (!manifest || change.added.length === 0) return;
    const { lines, added } = editOf(change);
    const known = new Set(lines.flatMap(({ mark, text }) => (mark === '+' ? [] : namesIn(text, manifest))));
    const popular = popularIn(manifest.registry);
    const arrivals = added
      .flatMap((line) => namesIn(line.text, manifest).map((name) => ({ name, line: line.line })))
      .filter(({ name }) => !known.has(name) && !popular.includes(name));
    if (arrivals.length === 0) return;

    const before = ((await change.versions())?.before ?? '').split('\n').map((text) => text.trim());
    for (const text of before.filter(isActive)) for (const name of namesIn(text, manifest)) known.add(name);
    const candidates = [...popular, ...[...known].slice(0, MAX_COMPARED)];
    for (const { name, line } of arrivals.slice(0, MAX_COMPARED)) {
      const model = known.has(name) ? undefined : candidates.find((other) => isNearMiss(name, other));
      if (!model) continue;
      const whose = known.has(model) ? 'which the project already has' : `a popular package on ${manifest.registry}`;
      const message = `The new dependency "${name}" is a near miss of "${model}", ${whose}.`;
      this.#matches.push({ rule: POLICY.nearMiss, confidence: 'suspect', message, evidence: name, path, commit, line });
    }
  }

  matches(): PolicyMatch[] {
    return this.#matches;
  }
}
