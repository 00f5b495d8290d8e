import { isUtf8 } from 'node:buffer';
import { unescape as percentDecoded } from 'node:querystring';
import { lazy } from '../../../text/memo.ts';
import { firstFrom } from '../../../text/sorted.ts';
import type { Confidence } from '../../finding.ts';
import type { TextMatch } from '../../rule.ts';
import { layoutOf } from './layout.ts';
import { EXFILTRATION } from './rules.ts';

/** A browser, or GitHub's image proxy, fetches a picture as soon as the page is shown, and so delivers its address. */

/** Shorter addresses have no room for a message. */
const ADDRESS = /\/\/[^\s"'<>()`]{24,}/g;
/** What stands before an address that loads without a click. Read backwards, it rules out most links at once. */
const LOADS =
  /(?<=(?:!\[(?:[^[\]]|\[[^[\]]*\])*\]\(\s*<?|<(?:img|image|source|video|audio|track|iframe|frame|embed|object|script|link|input|use|body|table|td|meta)\b[^<>]*(?:\b(?:src|srcset|poster|data|href|background)\s*=\s*(?:["'][^"'<>]*)?|url=)|(?:\burl\(|@import )\s*["']?)(?:https?:)?)/iy;
const DEFINITION = /(?<=(?:^|\n) {0,3}\[([^\]\n]+)\]:\s*<?(?:https?:)?)/y;
const LOOK_BACK = 600;

/** GitHub's own hosts, and services that draw a badge, a diagram or a formula from the text in the address. */
const HARMLESS_HOST =
  /(?:^|\.)(?:github\.com|githubusercontent\.com|githubassets\.com|shields\.io|badgen\.net|badge\.fury\.io|codecov\.io|coveralls\.io|mermaid\.ink|kroki\.io|plantuml\.com|codecogs\.com|quickchart\.io|gravatar\.com|localhost)$/;
/** GitHub's proxy fetches the address that its path spells in hex. */
const CAMO = /^\/\/camo\.githubusercontent\.com\/[\da-f]+\/([\da-f]+)/;

const ENCODED_RUN = /[\w+/-]{16,}/g;
const SHORTEST_TEXT = 12;
const GZIP = Buffer.from([0x1f, 0x8b, 0x08]);
/** What signed links and image services encode: a token's header, a policy, a resizing job, a logo or another address. */
const SERVICE_DATA =
  /^\s*(?:\{.*"(?:alg|typ|Statement|bucket|edits|_rails|urls?|src|width|w)"\s*:|<(?:svg|\?xml)|(?:https?|s3|gs):\/\/\S*$|[\w/.-]+\.(?:png|jpe?g|gif|webp|svg)$)/s;
const SIGNATURE = /^(?:.*(?:sig|signature|jwt|hmac|credential|policy|security-token|watermark|process)|s|logo)$/i;
/** Parameters whose text the picture shows. */
const SHOWN =
  /^(?:text|txt|title|subtitle|label|message|lines?|desc(?:ription)?|caption|alt|name|response-content-\w+)\d?$/i;
const SETTINGS = /\b[A-Z][A-Z\d_]{3,}=\S{4}|\n.*\n/;
const SENTENCE = /(?:\S+ +){5}\S/;

function fromBase32(run: string): Buffer {
  const bits = [...run.toUpperCase()].map((char) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(char).toString(2).padStart(5, '0'),
  );
  return Buffer.from((bits.join('').match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
}

function decodingsOf(run: string): Buffer[] {
  if (/^(?:[\da-f]{2})+$/i.test(run)) return [Buffer.from(run, 'hex')];
  return [Buffer.from(run, 'base64'), ...(/^[a-z2-7]+$/i.test(run) ? [fromBase32(run)] : [])];
}

/** Hashes, ids and signatures decode to random bytes. */
function isMessage(bytes: Buffer): boolean {
  if (bytes.subarray(0, GZIP.length).equals(GZIP)) return true;
  const text = isUtf8(bytes) ? bytes.toString() : '';
  const isText = bytes.length >= SHORTEST_TEXT && /^[\p{L}\p{M}\p{N}\p{P}\p{S}\s]+$/u.test(text);
  return isText && !/^[\da-f-]+$/i.test(text) && !SERVICE_DATA.test(text);
}

/** Base64 may itself hold the characters that divide a path or a name, so a run is tried whole and in parts. */
function holdsEncodedText(part: string): boolean {
  const runs = part.replace(/\beyJ[\w-]+\.eyJ[\w-]+\.[\w-]*/g, '').match(ENCODED_RUN) ?? [];
  const pieces = runs.flatMap((run) => [run, ...run.split('/'), ...run.split(/[/_-]/)]);
  return pieces.some((piece) => piece.length >= 16 && decodingsOf(piece).some(isMessage));
}

function confidenceOf(address: string): Confidence | undefined {
  const proxied = CAMO.exec(address)?.[1];
  const target = proxied ? Buffer.from(proxied, 'hex').toString() : address;
  const [, host = '', path = '', query = ''] = /\/\/([^/?#]*)([^?#]*)\??([^#]*)/.exec(target) ?? [];
  if (HARMLESS_HOST.test(host.toLowerCase())) return undefined;
  const parameters = query.split(/&(?:amp;)?/).map((pair) => {
    const [name = '', ...value] = pair.split('=');
    return { name, value: value.join('=') };
  });
  const unsigned = parameters.filter(({ name }) => !SIGNATURE.test(name));
  const parts = [host, path, ...unsigned.flatMap(({ name, value }) => [name, value])];
  if (parts.some((part) => holdsEncodedText(percentDecoded(part)))) return 'certain';
  const spelt = unsigned.map(({ name, value }) => ({ name, text: percentDecoded(value.replaceAll('+', ' ')) }));
  if (spelt.some(({ text }) => SETTINGS.test(text) && !SERVICE_DATA.test(text))) return 'certain';
  const sentences = spelt.filter(({ text }) => SENTENCE.test(text) && !SERVICE_DATA.test(text));
  if (sentences.length === 0) return undefined;
  return sentences.every(({ name }) => SHOWN.test(name)) ? 'suspect' : 'certain';
}

/** The addresses that load by themselves and carry text away. Offsets count bytes. */
export function exfiltrationsIn(bytes: Buffer): TextMatch[] {
  const text = bytes.toString('latin1');
  const code = lazy(() => layoutOf(text).code);
  const pictureLabels = lazy(
    () =>
      new Set(
        Array.from(text.matchAll(/!\[([^\]]{0,400})\](?:\[([^\]]+)\])?/g), ([, alt = '', label]) =>
          (label ?? alt).toLowerCase(),
        ),
      ),
  );
  const loads = (start: number): boolean => {
    const before = text.slice(Math.max(0, start - LOOK_BACK), start);
    DEFINITION.lastIndex = before.length;
    LOADS.lastIndex = before.length;
    const label = DEFINITION.exec(before)?.[1];
    return label === undefined ? LOADS.test(before) : pictureLabels().has(label.toLowerCase());
  };
  const isCode = (start: number): boolean =>
    (code()[firstFrom(code(), start, ({ end }) => end)]?.start ?? text.length) <= start;
  const matches: TextMatch[] = [];
  for (const { 0: address, index: start } of text.matchAll(ADDRESS)) {
    const confidence = loads(start) && confidenceOf(address);
    if (confidence && !isCode(start))
      matches.push({ rule: EXFILTRATION, confidence, start, end: start + address.length });
  }
  return matches;
}
