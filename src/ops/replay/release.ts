import { orMissing } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { decodeText } from '../../text/decode.ts';
import { sha256 } from '../../text/digest.ts';
import { UserError } from '../../text/errors.ts';

const CHECKSUMS = 'checksums.txt';

/** The releases call x64 `amd64` on Linux only. */
export function assetFor(platform: string, architecture: string): string {
  return `threat-detect-${platform}-${platform === 'linux' && architecture === 'x64' ? 'amd64' : architecture}`;
}

/** A released `threat-detect`, checked against its release's checksums. */
export async function downloadDetector(github: GitHubReader, tag: string, name: string): Promise<Buffer> {
  const release = await orMissing(github.get('/repos/{owner}/{repo}/releases/tags/{tag}', { tag }));
  if (!release) throw new UserError(`${github.repository} has no release ${tag}.`, 'Check the tag and --release-repo.');
  const download = async (wanted: string): Promise<Buffer> => {
    const asset = release.assets.find((candidate) => candidate.name === wanted);
    if (!asset) throw new UserError(`The release ${tag} has no ${wanted}.`, 'Choose another release.');
    const request = { asset_id: Number(asset.id), headers: { accept: 'application/octet-stream' } };
    const content: unknown = await github.get('/repos/{owner}/{repo}/releases/assets/{asset_id}', request);
    return Buffer.from(content as ArrayBuffer);
  };
  const checksums = decodeText(await download(CHECKSUMS)).split(/\r?\n/);
  const binary = await download(name);
  if (checksums.includes(`${sha256(binary)}  ${name}`)) return binary;
  throw new UserError(`${name} of ${tag} does not match the release's ${CHECKSUMS}.`, 'It was not run.');
}
