export interface Action {
  /** In lower case, without the version: `owner/repository`, a path, or an image. */
  name: string;
  version: string;
  /** Local actions count: they are as fixed as the workflow. */
  pinned: boolean;
}

export function actionOf(uses: string): Action {
  const text = uses.trim();
  const at = text.includes('@') || !text.startsWith('docker://') ? text.indexOf('@') : text.indexOf(':', 9);
  const name = at < 0 ? text : text.slice(0, at);
  const version = text.slice(name.length + 1);
  const pinned = /^[.$]\//.test(name) || name === '' || /^(?:[\da-f]{40}|sha256:[\da-f]{64})$/i.test(version);
  return { name: name.toLowerCase(), version, pinned };
}

export function unpinnedMessage({ name, version }: Action): string {
  return `${name} is taken from ${version ? `"${version}"` : 'its newest version'}, which its owner can move to other code.`;
}
