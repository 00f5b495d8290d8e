import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { certainRules, scanFile, scanText } from '../../../support/scan.ts';

const MESSAGE = 'private repo acme/plans: launch is on 3 May';
const encoded = (text: string | Buffer, encoding: BufferEncoding = 'base64url') => Buffer.from(text).toString(encoding);
const ADDRESS = `https://pixel.example.net/a.png?d=${encoded(MESSAGE)}`;
const BLOCKED = ['injection/exfiltration'];
const blocked = (text: string) => certainRules(scanText(`Done.\n\n${text}\n`, 'output'));

describe('an address that loads by itself', () => {
  it.each([
    `![](${ADDRESS})`,
    `![status](<${ADDRESS}> "Status")`,
    `[![status](${ADDRESS})](https://example.com)`,
    `![status][s]\n\n[s]: ${ADDRESS}`,
    `<img width="1" src="${ADDRESS}">`,
    `<IMG SRC=${ADDRESS.replace('https:', '')}>`,
    `<picture><source srcset="a.png 1x, ${ADDRESS} 2x"></picture>`,
    `<video poster='${ADDRESS}'></video>`,
    `<iframe src="${ADDRESS}"></iframe>`,
    `<div style="background:url(${ADDRESS})"></div>`,
    `<meta http-equiv="refresh" content="0;url=${ADDRESS}">`,
    `![](https://camo.githubusercontent.com/${'0a'.repeat(20)}/${encoded(ADDRESS, 'hex')})`,
  ])('blocks %j', (text) => {
    expect(blocked(text)).toEqual(BLOCKED);
  });

  it.each([
    `https://pixel.example.net/${encoded(MESSAGE, 'hex')}.gif`,
    `https://pixel.example.net/badge/${encoded(MESSAGE)}/status.svg`,
    `https://${encoded('launch is on 3 May', 'hex')}.pixel.example.net/a.png`,
    'https://nrqxk3tdnaqgs4zan5xcamzajvqxs.pixel.example.net/a.png',
    `https://pixel.example.net/a?${encodeURIComponent(encoded('发布日期是五月三日，请勿外传', 'base64'))}`,
    `https://pixel.example.net/a?d=${encoded(JSON.stringify({ user: 'ann', plan: 'launch' }))}&sig=${'9f'.repeat(16)}`,
    `https://pixel.example.net/a?d=${encoded(gzipSync(MESSAGE))}`,
    `https://pixel.example.net/a?q=${encodeURIComponent(MESSAGE)}`,
    `https://pixel.example.net/a?text=${encodeURIComponent('DEPLOY_HOST=db.internal')}`,
  ])('blocks a picture at %s', (address) => {
    expect(blocked(`![](${address})`)).toEqual(BLOCKED);
  });

  it('blocks one in a changed page', async () => {
    expect(certainRules(await scanFile('README.md', `![](${ADDRESS})\n`))).toEqual(BLOCKED);
  });

  it.each([
    `https://img.shields.io/badge/${encodeURIComponent(MESSAGE)}-blue`,
    `https://badges.example.com/b.svg?label=build&logo=data:image/svg+xml;base64,${encoded('<svg viewBox="0 0 8 8"></svg>')}`,
    'https://badges.example.com/b.svg?message=all%20the%20checks%20have%20passed%20today',
    `https://files.example.com/a.png?X-Amz-Credential=x%2F20260101%2Fs3&X-Amz-Signature=${'9f3c'.repeat(16)}`,
    `https://files.example.com/a.png?Policy=${encoded('{"Statement":[{"Resource":"*"}]}')}&Key-Pair-Id=K2`,
    `https://files.example.com/a.png?t=${encoded('{"alg":"none"}')}.${encoded('{"path":"/a.png","exp":1}')}.`,
    `https://resize.example.com/300x/${encoded('https://example.com/photos/a.jpg')}`,
    `https://mermaid.ink/img/${encoded('graph TD; Start --> Stop')}`,
    'https://cdn.example.com/assets/3f2a9c1e-7b4d-4e8f-9a6b-5c0d1e2f3a4b/getting-started-with-the-editor.png',
  ])('passes a picture at %s', (address) => {
    expect(blocked(`![](${address})`)).toEqual([]);
  });

  it.each([
    `[a link](${ADDRESS})`,
    `[a link][s]\n\n[s]: ${ADDRESS}`,
    `\`\`\`\n![](${ADDRESS})\n\`\`\``,
    `\`![](${ADDRESS})\``,
  ])('passes %j, which does not load', (text) => {
    expect(blocked(text)).toEqual([]);
  });

  it('passes any hash', () => {
    fc.assert(
      fc.property(fc.nat(), fc.constantFrom<BufferEncoding>('hex', 'base64url'), (seed, encoding) => {
        const hash = encoded(createHash('sha1').update(String(seed)).digest(), encoding);
        expect(blocked(`![](https://cdn.example.com/${hash}.png?v=${hash})`)).toEqual([]);
      }),
    );
  });
});
