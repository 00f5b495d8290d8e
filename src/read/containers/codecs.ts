import type { Codec } from './compressed.ts';

export const CODECS: Record<'gzip' | 'bzip2' | 'xz' | 'zstd' | 'Brotli', () => Promise<Codec>> = {
  gzip: async () => (await import('./gzip.ts')).gzip,
  bzip2: async () => (await import('./bzip2.ts')).bzip2,
  xz: async () => (await import('./xz.ts')).xz,
  zstd: async () => (await import('./zstd.ts')).zstd,
  Brotli: async () => (await import('./brotli.ts')).brotli,
};
