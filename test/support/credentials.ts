import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { exposureRule } from '../../src/scan/rules/secret/exposure.ts';
import { expand, partsOf } from '../../src/scan/rules/secret/form.ts';
import { PREFIXED } from '../../src/scan/rules/secret/shapes/index.ts';
import { NAMED } from '../../src/scan/rules/secret/shapes/named.ts';

const BASE62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

export interface Credential {
  rule: string;
  /** The credential, with as much around it as it needs to be recognised. */
  text: string;
  /** The part of `text` that must never be shown. */
  secret: string;
}

export function randomBytes(seed: string, length: number) {
  return createHash('shake256', { outputLength: length }).update(seed).digest();
}

export function randomText(seed: string, length: number, alphabet = BASE62) {
  return Array.from(randomBytes(seed, length), (byte) => alphabet[byte % alphabet.length]).join('');
}

/** Ends 30 characters with the checksum of GitHub's and npm's tokens. */
export function withChecksum(body: string) {
  const sum = crc32(body);
  return body + [5, 4, 3, 2, 1, 0].map((place) => BASE62[Math.floor(sum / 62 ** place) % 62]).join('');
}

export function githubToken(seed = 1) {
  return `ghp_${withChecksum(randomText(`github ${seed}`, 30))}`;
}

/** A made-up value in one form of the shape tables. */
export function fill(form: string, seed: number) {
  const pieces = partsOf(form).map((part, index) => {
    if (typeof part === 'string') return part;
    const key = `${form} ${seed} ${index}`;
    const isHex = part.alphabet.includes('a-f');
    const alphabet = isHex
      ? '0123456789abcdef'
      : (`${BASE62}+/_-`.match(new RegExp(part.alphabet, 'g')) ?? []).join('');
    const spread = Math.min(part.max - part.min, 100) + 1;
    return randomText(key, part.min + (randomBytes(key, 1).readUInt8() % spread), alphabet);
  });
  return pieces.join('').replace(/^(gh[pousr]_|npm_)(\w{30})\w{6}$/, (_, prefix, body) => prefix + withChecksum(body));
}

function keyLines(seed: number, bytes: number, opening = '') {
  return Buffer.concat([Buffer.from(opening, 'hex'), randomBytes(`key ${seed}`, bytes - opening.length / 2)])
    .toString('base64')
    .replace(/.{64}(?!$)/g, '$&\n');
}

/** A key's first bytes and then random ones, in a key's armour: no program could load it. */
export function privateKey(seed = 1, label = 'RSA PRIVATE KEY', fields = '') {
  const opening = label === 'RSA PRIVATE KEY' && fields === '' ? '3082025e02010002818100' : '';
  return `-----BEGIN ${label}-----\n${fields}${keyLines(seed, 610, opening)}\n-----END ${label}-----`;
}

function whole(rule: string, text: string): Credential {
  return { rule, text, secret: text };
}

function otherCredentials(seed: number): Credential[] {
  const password = randomText(`password ${seed}`, 20);
  const around = (rule: string, text: string) => ({ rule, text, secret: password });
  return [
    whole('secret/private-key', privateKey(seed)),
    whole('secret/private-key', privateKey(seed, 'OPENSSH PRIVATE KEY')),
    whole('secret/private-key', privateKey(seed, 'PGP PRIVATE KEY BLOCK', 'Version: GnuPG v2\n\n')),
    whole('secret/private-key', `Private-Lines: 4\n${keyLines(seed, 190)}`),
    around('secret/url-password', `postgres://app:${password}@db.example.com:5432/app`),
    around('secret/curl-password', `curl -u app:${password} https://api.example.com`),
    around('secret/connection-string-password', `Server=db.example.com;User Id=app;Password=${password};`),
  ];
}

/** A sample of every form of every shape that blocks. */
export function everyForm(seed = 1): Credential[] {
  const prefixed = Object.entries(PREFIXED).flatMap(([name, forms]) =>
    expand(forms).map((form) => whole(exposureRule(name).id, fill(form, seed))),
  );
  const named = Object.entries(NAMED).flatMap(([name, [names, forms]]) =>
    expand(forms).map((form) => {
      const secret = fill(form, seed);
      return { rule: exposureRule(name).id, text: `${names.split(' ')[0]?.toUpperCase()}_KEY=${secret}`, secret };
    }),
  );
  return [...prefixed, ...named, ...otherCredentials(seed)];
}

/** A sample of every shape that blocks, in its most common form. */
export function credentials(seed = 1): Credential[] {
  return everyForm(seed).filter(({ rule }, index, all) => all[index - 1]?.rule !== rule);
}

/** A sample for one rule, such as `secret/aws-access-key`. */
export function credential(rule: string, seed = 1) {
  const found = credentials(seed).find((sample) => sample.rule === rule);
  if (!found) throw new Error(`no sample for ${rule}`);
  return found.text;
}
