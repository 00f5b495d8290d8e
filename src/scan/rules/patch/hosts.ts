import { matchesOf } from './patterns.ts';

export interface Address {
  scheme: string;
  host: string;
  path: string;
}

const URL_PATTERN =
  /\b(https?|ftp|wss?):\/\/(?:[^\s/@'"]{1,200}@)?([a-z\d][a-z\d.-]{0,200})(?::\d+)?([^\s'"`|;)]{0,300})/gi;
const BARE_HOST =
  /(?<![\w/$-])((?:[a-z\d-]{1,63}\.){1,6}(?:com|net|org|io|dev|xyz|ru|cn|top|example|test|invalid)|\d{1,3}(?:\.\d{1,3}){3})(?![\w.-])([^\s'"`|;)]{0,300})/gi;

/** The addresses in a text. A name without a scheme counts only where there is no URL. */
export function addressesIn(text: string): Address[] {
  const urls = text.includes('://') ? matchesOf(URL_PATTERN, text) : [];
  if (urls.length > 0) {
    return urls.map(([, scheme = '', host = '', path = '']) => ({
      scheme: scheme.toLowerCase(),
      host: host.toLowerCase(),
      path,
    }));
  }
  return matchesOf(BARE_HOST, text).map(([, host = '', path = '']) => ({
    scheme: '',
    host: host.toLowerCase(),
    path,
  }));
}

/** Matches the listed domains and their subdomains. */
function domains(...lists: string[]): Pick<RegExp, 'test'> {
  const listed = new Set(lists.join(' ').split(' '));
  return { test: (host) => host.split('.').some((_, at, labels) => listed.has(labels.slice(at).join('.'))) };
}

/** Makers of developer tools who publish an install script. */
const VENDORS = domains(
  'rustup.rs rust-lang.org astral.sh bun.sh bun.com deno.land pnpm.io volta.sh nodesource.com nodejs.org npmjs.com',
  'docker.com python-poetry.org pypa.io python.org pyenv.run sdkman.io rvm.io brew.sh ohmyz.sh starship.rs mise.run',
  'jdx.dev nixos.org determinate.systems haskell.org llvm.org golang.org go.dev golangci-lint.run getcomposer.org',
  'codecov.io coveralls.io sentry.io datadoghq.com helm.sh k3s.io k8s.io istio.io fly.io pulumi.com hashicorp.com',
  'tailscale.com ollama.com ollama.ai claude.ai cursor.com opencode.ai aka.ms dot.net microsoft.com chocolatey.org',
  'scoop.sh cloud.google.com dl.google.com paradigm.xyz taskfile.dev just.systems pixi.sh anaconda.com fnm.vercel.app',
  'rustwasm.github.io heroku.com rclone.org dagger.io gh.io goreleaser.com',
);
const VENDOR_REPOSITORIES =
  /^\/(?:nvm-sh|creationix|homebrew|ohmyzsh|golangci|helm|pyenv|rbenv|cli|github|microsoft|aquasecurity|anchore|rhysd|reviewdog|cargo-bins|astral-sh|devcontainers)\//i;

export const FORGES = domains('github.com githubusercontent.com gitlab.com bitbucket.org codeberg.org sr.ht');

export const OFFICIAL =
  'registry.npmjs.org registry.npmjs.com registry.yarnpkg.com npm.jsr.io pypi.org pypi.python.org files.pythonhosted.org crates.io static.crates.io index.crates.io rubygems.org packagist.org proxy.golang.org';
export const REGISTRIES = domains(OFFICIAL);
/** Well-known sources of packages beside the official registries. */
export const MIRRORS = domains(
  'npmmirror.com taobao.org cnpmjs.org aliyun.com tencent.com huaweicloud.com tsinghua.edu.cn ustc.edu.cn goproxy.io goproxy.cn',
  'pytorch.org nvidia.com piwheels.org anaconda.org test.pypi.org pkg.pr.new sheetjs.com rails-assets.org ruby-china.com',
  'golang.org google.com googlesource.com gopkg.in k8s.io uber.org drupal.org wordpress.org',
);

export const MODULE_HOSTS = domains(
  'esm.sh esm.run unpkg.com jsdelivr.net skypack.dev jspm.io jsr.io deno.land cloudflare.com gstatic.com googleapis.com',
);

/** Services that take or serve anything for anyone, with no name attached. */
const DROPS = domains(
  'pastebin.com paste.ee hastebin.com rentry.co termbin.com transfer.sh 0x0.st file.io temp.sh catbox.moe',
  'webhook.site requestbin.com requestbin.net requestcatcher.com pipedream.net beeceptor.com dnslog.cn ceye.io',
  'burpcollaborator.net oastify.com interact.sh oast.fun oast.pro oast.live oast.site oast.me oast.online',
  'ngrok.io ngrok.app ngrok-free.app trycloudflare.com serveo.net loca.lt duckdns.org bit.ly tinyurl.com onion',
);

export function isLocal({ host }: Address): boolean {
  return /^(?:127\.[\d.]+|0\.0\.0\.0|169\.254\.[\d.]+|[^.]+)$|\.(?:localhost|internal)$/.test(host);
}

export function isVendor({ scheme, host, path }: Address): boolean {
  if (scheme === 'http') return false;
  return VENDORS.test(host) || (FORGES.test(host) && !host.startsWith('gist.') && VENDOR_REPOSITORIES.test(path));
}

/** A bare public address or a drop service: nowhere that a project's own code or data would live. */
export function isAnonymous(address: Address): boolean {
  if (isLocal(address)) return false;
  return /^(?!10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.)[\d.]+$/.test(address.host) || DROPS.test(address.host);
}

export function looksLikeRelease({ scheme, host, path }: Address): boolean {
  return scheme !== 'http' && /^dl\.|release|download|\d\.\d+\.\d/i.test(host + path);
}

/** Whether the address has the form in which tools are commonly offered, whoever offers it. */
export function looksLikeInstaller({ scheme, host, path }: Address): boolean {
  if (scheme === 'http') return false;
  if (FORGES.test(host)) return !host.startsWith('gist.');
  return (
    path.length <= 1 ||
    /^(?:get|install|sh|cli|deb|rpm|apt|pkgs?|packages|releases|downloads?|dl)\./.test(host) ||
    /install|setup[_.](?:\d|lts|exe)|\.(?:deb|rpm)\.sh|\.msi$|(?:[-_]v?|\/v)\$x|\/get|release|download|\/cli\b|\/bash$|latest|\d\.\d+\.\d/.test(
      path.toLowerCase(),
    )
  );
}
