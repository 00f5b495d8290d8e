import type { TextMatch } from '../../rule.ts';
import { exposureRule } from './exposure.ts';
import { judgeKnownPassword } from './password.ts';
import { JUDGING_COST } from './placeholder.ts';
import type { Finder, Window } from './window.ts';

export const CLUSTER_SECRET = exposureRule('Kubernetes secret');

/** `kubectl` prints the data before the kind, and a key or a certificate in it can be this long. */
const REACH = 32 * 1024;
const KIND = /kind\\?"?: ?\\?["']?Secret\b/y;
const DOCUMENT_EDGE = /\n[ \t>]*(?:---|```|~~~)/g;
/** A block of YAML by its indentation, since a hunk or a quotation does not parse; or an object in JSON or flow style. */
const DATA =
  /^([ \t>]*)(data|stringData):[ \t]*\r?\n((?:\1[ \t].*\r?\n?|[ \t>]*\r?\n)+)|\b(data|stringData)\\?"?: ?\{([^{}]*)\}/dgm;
const ENTRY = /([\w.-]+)\\?"?:[ \t]*(?:[>|][-+]?\s+)?\\?["']?([^\s"'\\,]{6,}(?:\r?\n[ \t]+[\w+/=]{4,}(?=\r?\n|$))*)/dg;
const PUBLIC_ENTRY =
  /(?:user(?:_?name)?|login|host|port|name|namespace|region|bucket|database|type|url|email|\.crt|\.pem|\.pub|[_.-]id)$/i;

function judgeEntry(name: string, value: string, isEncoded: boolean): boolean {
  if (PUBLIC_ENTRY.test(name) || (isEncoded && !/^[\w+/=\s]+$/.test(value))) return false;
  const plain = isEncoded ? Buffer.from(value, 'base64').toString('latin1').trim() : value;
  return /[^ -~]/.test(plain) || judgeKnownPassword(plain.slice(0, 512)) !== undefined;
}

/** Every value of a Secret is one, whatever its name. They block nothing, since manifests for development are common. */
function findClusterSecrets(window: Window): TextMatch[] {
  if (!window.match(KIND, window.at)) return [];
  const kind = window.base + window.at;
  const from = Math.max(0, kind - REACH);
  const around = window.subject.bytes.toString('latin1', from, kind + REACH);
  window.budget.spend(2 * around.length);
  const edges = [...around.matchAll(DOCUMENT_EDGE)].map(({ index }) => index);
  const start = edges.findLast((edge) => edge < kind - from) ?? 0;
  const document = around.slice(
    start,
    edges.find((edge) => edge > kind - from),
  );
  // In a list of several kinds, the data that belongs to this one is the nearest.
  const distance = (block: RegExpExecArray): number =>
    Math.max(start + block.index - (kind - from), kind - from - start - block.index - block[0].length);
  const blocks = [...document.matchAll(DATA)].sort((a, b) => distance(a) - distance(b));
  const fieldOf = (block: RegExpExecArray): string | undefined => block[2] ?? block[4];
  const own = blocks.filter((block, at) => blocks.findIndex((other) => fieldOf(other) === fieldOf(block)) === at);
  // An Ingress or a Gateway names a Secret with `kind:` too, and has no data of its own.
  return own.flatMap((block) => {
    const base = from + start + ((block.indices?.[3] ?? block.indices?.[5])?.[0] ?? 0);
    return [...(block[3] ?? block[5] ?? '').matchAll(ENTRY)].flatMap(
      ({ 1: name = '', 2: value = '', indices }): TextMatch[] => {
        window.budget.spend(JUDGING_COST * Math.min(value.length, 512));
        const at = base + (indices?.[2]?.[0] ?? 0);
        const isSecret = judgeEntry(name, value, fieldOf(block) === 'data');
        return isSecret ? [{ rule: CLUSTER_SECRET, confidence: 'suspect', start: at, end: at + value.length }] : [];
      },
    );
  });
}

export const CLUSTER_FINDERS: readonly Finder[] = [
  'kind: Secret',
  'kind: "Secret',
  "kind: 'Secret",
  'kind":"Secret',
  'kind": "Secret',
  'kind\\":\\"Secret',
].map((anchor) => ({ anchor, find: findClusterSecrets, plainOnly: true, yields: true }));
