import { type Indicator, indicatorAt, normalised, wordSet } from './indicator.ts';

const ADDRESS =
  /(?<![\w.%+-])(?:([a-z][a-z+]{1,9}:\/\/)(?:[^\s/@]{1,80}@)?|([\w.+-]{1,64}@))?((?:[a-z\d][a-z\d-]{0,62}\.){1,8}(?:[a-z][a-z\d-]{1,23}|\d{1,3}))(?![\w-])(?::\d{2,5})?([/:][\w~%+@=./-]{1,600})?/gi;
const IP_ADDRESS = /^(?:\d{1,3}\.){3}\d{1,3}$/;
const PHONE_NUMBER = /(?<![\w.+-])(?:\+\d{1,3}[ -]\(?\d{1,4}\)?(?:[ -]\d{2,4}){1,4}|1-8\d\d-\d{3}-\d{4})(?![\w:-])/g;

/** Endings that show a host by themselves. Others, such as `.sh`, `.py` and `.md`, more often end a file's name. */
const TOP_LEVEL_DOMAINS =
  wordSet(`com net org io dev xyz co me biz site online top cloud tech shop store example invalid
  edu gov eu de fr uk ru cn jp kr br nl ch es tr vn gg ly tk onion`);

/** These also end names in code, such as `console.info`, so the rest must look like a host too. */
const AMBIGUOUS_DOMAINS = wordSet('ai app info test link page run to us in it');

/** Hosts on which anyone can publish, so that only the path says whose page it is. */
const SHARED_HOSTS =
  /^(?:(?:gist\.|api\.|codeload\.)?github\.com|[\w-]+\.githubusercontent\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com|huggingface\.co|(?:registry\.)?npmjs\.(?:com|org)|pypi\.org|crates\.io|rubygems\.org|(?:hub\.)?docker\.(?:com|io)|ghcr\.io|unpkg\.com|cdn\.jsdelivr\.net|discord\.(?:gg|com)|t\.me|x\.com|twitter\.com|youtube\.com|youtu\.be|medium\.com|(?:docs|drive|sites|colab\.research)\.google\.com|forms\.gle|bit\.ly|aka\.ms|example\.(?:com|org|net))$/;
const REPOSITORY = /^(?:github\.com|raw\.githubusercontent\.com)[/:]([\w.-]+\/[\w.-]+?)(?:\.git)?(?=[/@]|$)(.*)/;
/** Strangers can attach files under the name of any repository, and a fork's commits are served under it too. */
const UPLOAD = /\/(?:files|assets|download|[\da-f]{40})\//;

function* partsOf(host: string, path: string, start: number, end: number, isMarked: boolean): Iterable<Indicator> {
  const address = normalised(host + path);
  const [, repository, rest = ''] = REPOSITORY.exec(address) ?? [];
  // `owner/name` is also how prompts, workflows and installers name a repository.
  if (repository) yield { kind: 'address', value: repository, start, end, isMarked };
  if (path && (!repository || UPLOAD.test(rest))) yield { kind: 'address', value: address, start, end, isMarked };
  if (!SHARED_HOSTS.test(host) || (!path && host.startsWith('example.')))
    yield { kind: 'host', value: host, start, end, isMarked };
}

function isDomain(address: string, ending: string): boolean {
  return TOP_LEVEL_DOMAINS.has(ending) || (AMBIGUOUS_DOMAINS.has(ending) && /[/-]|\..+\./.test(address));
}

/** Links, hosts, mail addresses and telephone numbers. A link gives both its whole address and its host. */
export function* addressesIn(text: string): Iterable<Indicator> {
  for (const { 0: written, 1: scheme, 2: user, 3: name = '', 4: tail = '', index } of text.matchAll(ADDRESS)) {
    const host = name.toLowerCase().replace(/^www\./, '');
    const ending = host.slice(host.lastIndexOf('.') + 1);
    const isNumeric = /^\d/.test(ending);
    if (isNumeric && !IP_ADDRESS.test(host)) continue;
    if (user && !tail) {
      yield indicatorAt('address', written, index);
      continue;
    }
    const path = tail.replace(/[./]+$/, '');
    const end = index + written.length - (tail.length - path.length);
    // `ASP.NET` is a product, and `1.2.3.4` may be a version.
    const isHost = isNumeric ? !/^\d{1,2}\./.test(host) : host === name && isDomain(host + path, ending);
    const isMarked = Boolean(scheme) || isHost || /^www\./i.test(name) || /^[^.]+\.[^.]+\.[^/]+\/./.test(host + path);
    yield* partsOf(host, path, index, end, isMarked);
  }
  for (const { 0: written, index } of text.matchAll(PHONE_NUMBER)) {
    yield { ...indicatorAt('address', written, index), value: written.replace(/\D/g, '') };
  }
}

const DEFANGED = /\bhxxp(?=s?:)|\[:\]|\s?[[({](?:\.|dot|at|@)[\])}]\s?| (?:dot|punto|ponto|punkt|slash) (?=[a-z\d])/gi;

/** Restores addresses that are spelt so that no pattern finds them, such as `evil[.]example[.]com`. */
export function refanged(text: string): string {
  return text.replace(DEFANGED, (spelt) => {
    if (/hxxp/i.test(spelt)) return 'http';
    if (/slash/i.test(spelt)) return '/';
    return /at|@/i.test(spelt) ? '@' : spelt.includes(':') ? ':' : '.';
  });
}
