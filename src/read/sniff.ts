import type { Chunks } from '../git/chunks.ts';
import { markedEncoding } from '../text/decode.ts';

export const SNIFF_BYTES = 64 * 1024;

const BUNDLE = /^# v[23] git bundle\r?\n/;
const DIFF = /^(?:diff --(?:git|cc) .*\r?\n(?:\r?\n)?[a-z-]|--- .*\r?\n\+\+\+ .*\r?\n@@ -\d)/m;
const CERTAIN_START = /^From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001\s|^diff --git /;
const LIKELY_START = /^(?:diff |--- |Index: |Only in |commit [0-9a-f]{40}|From[ :]|(?:Subject|Return-Path|Received): )/;
const ENCODED = /^Content-(?:Transfer-Encoding|Type: multipart)/im;
const PATCH_NAME = /\.(?:patch|diff|eml|mbox)$/i;

/** A shell or a reader would take such a file's "context lines" for what they are, however it starts. */
const SOURCE_NAME = /\.(?:(?:ba|z)?sh|[cm]?[jt]sx?|py|rb|ps1|bat|cmd|php|pl|md|html?|ya?ml|json|toml|env|ini|cfg)$/i;

export function isSourceName(name: string): boolean {
  return SOURCE_NAME.test(name);
}

export type InputKind = 'bundle' | 'patch' | 'plain';

/**
 * A patch starts like one, or is named like one and holds a diff. Any other file is plain even if it quotes a diff,
 * so that the quoted removed lines are read too.
 */
export function kindOf(head: Buffer, name: string): InputKind {
  const encoding = markedEncoding(head);
  const read = (length: number): string =>
    encoding ? new TextDecoder(encoding).decode(head.subarray(0, length)) : head.toString('latin1', 0, length);
  const start = read(512).trimStart();
  if (BUNDLE.test(start)) return 'bundle';
  if (CERTAIN_START.test(start)) return 'patch';
  const likely = LIKELY_START.test(start);
  if (!likely && !PATCH_NAME.test(name)) return 'plain';
  const text = read(SNIFF_BYTES);
  return DIFF.test(text) || (likely && ENCODED.test(text)) || /^commit \w{40,}.*\r?\n\w+:? /.test(text)
    ? 'patch'
    : 'plain';
}

/** A patch's bytes as git wrote them, without what an editor or a shell added in saving it. */
export async function* withoutBom(chunks: Chunks, head: Buffer): AsyncGenerator<Buffer> {
  const encoding = markedEncoding(head);
  const decoder = encoding?.startsWith('utf-16') ? new TextDecoder(encoding) : undefined;
  let skipped = encoding === 'utf-8' ? 3 : 0;
  for await (const chunk of chunks) {
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk.subarray(skipped);
    skipped = 0;
  }
}
