/** @limit The header of a bundle | The bundle is unexamined. */
export const MAX_HEADER_BYTES = 4 * 1024 * 1024;

export interface BundleHeader {
  /** Its length in bytes; the pack follows. */
  length: number;
  text: Buffer;
  hash: 'sha1' | 'sha256';
  /** The commits that it builds on and does not hold. */
  prerequisites: string[];
  tips: string[];
}

export function parseHeader(head: Buffer): BundleHeader | undefined {
  const end = head.indexOf('\n\n');
  if (end === -1) return undefined;
  const text = head.subarray(0, end + 1);
  const lines = text.toString().split('\n').slice(1, -1);
  const ids = (pattern: RegExp): string[] => lines.flatMap((line) => pattern.exec(line)?.[1]?.toLowerCase() ?? []);
  const prerequisites = ids(/^-([0-9a-f]{64}|[0-9a-f]{40})/i);
  const tips = ids(/^([0-9a-f]{64}|[0-9a-f]{40})\s/i);
  const capabilities = lines.filter((line) => line.startsWith('@'));
  if (tips.length === 0 || tips.length + prerequisites.length + capabilities.length < lines.length) return undefined;
  const hash = capabilities.includes('@object-format=sha256') ? 'sha256' : 'sha1';
  return { length: end + 2, text, hash, prerequisites, tips };
}
