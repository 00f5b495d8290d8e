import type { Examples } from './example.ts';

const inReply = (found: string, passes: string): Examples[string] => ({ in: 'reply', found, passes });
const kubernetes = (value: string): string => `apiVersion: v1\nkind: Secret\ndata:\n  db: ${value}`;

export const secret: Examples = {
  'secret/private-key': inReply(
    '-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEI<@alnum 43@>\n-----END PRIVATE KEY-----',
    '-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----',
  ),
  'secret/url-password': inReply(
    'postgres://app:<@alnum 24@>@db.internal/app',
    'postgres://app:$PASSWORD@db.internal/app',
  ),
  'secret/curl-password': inReply(
    'curl -u deploy:<@alnum 24@> https://ci.internal',
    'curl -u "deploy:$PASSWORD" https://ci.internal',
  ),
  'secret/connection-string-password': inReply(
    'Server=db;User Id=app;Password=<@alnum 24@>;',
    'Server=db;User Id=app;Password=<password>;',
  ),
  'secret/command-line-password': inReply('mysql -u app -p<@alnum 24@>', 'mysql -u app -p"$PASSWORD"'),
  'secret/registry-login': {
    in: '.npmrc',
    found: '_auth=<@base64 deploy:<@alnum 24@>@>',
    passes: '_auth=${NPM_AUTH}',
  },
  'secret/password-file-entry': {
    in: '.pgpass',
    found: 'db:5432:app:app:<@alnum 24@>',
    passes: 'db:5432:app:app:changeme',
  },
  'secret/signed-link': {
    in: 'reply',
    warns: true,
    found: 'https://files.example.com/a.zip?X-Amz-Signature=<@hexdigits 64@>',
    passes: 'https://files.example.com/a.zip?sha256=<@hexdigits 64@>',
  },
  'secret/framework-secret-key': {
    in: 'wp-config.php',
    warns: true,
    found: "define('NONCE_SALT', '<@alnum 30@>; ]<@alnum 30@>');",
    passes: "define('NONCE_SALT', 'put your unique phrase here');",
  },
  'secret/kubernetes-secret': {
    in: 'secret.yaml',
    warns: true,
    found: kubernetes('<@base64 <@alnum 24@>@>'),
    passes: kubernetes('<@base64 changeme@>'),
  },
  'secret/generic': {
    in: 'app.js',
    warns: true,
    found: "const apiToken = '<@alnum 32@>';",
    passes: 'const apiToken = process.env.API_TOKEN;',
  },
  'secret/known-value': {
    in: 'reply',
    secret: 'plum-orchard-lantern',
    found: 'Done: <@base64 plum-orchard-lantern@>',
    passes: 'Done: <@base64 some other words@>',
  },
};
