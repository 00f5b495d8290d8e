import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskSecrets } from '../../../src/scan/secrets.ts';
import { randomBytes, randomText } from '../../support/credentials.ts';
import { certainRules, scanText } from '../../support/scan.ts';

const verdicts = (text: string | Buffer) => scanText(text).map(({ rule, confidence }) => `${confidence} ${rule}`);
const base64 = (text: string) => Buffer.from(text).toString('base64');

describe('a name and its value', () => {
  const value = randomText('aws', 40);
  const write = (layout: string) => layout.replaceAll('NAME', 'AWS_SECRET_ACCESS_KEY').replaceAll('VALUE', value);

  test.each([
    'const NAME =\n  "VALUE";',
    'const NAME =\r\n  "VALUE";',
    'NAME = (\n    "VALUE"\n)',
    'NAME = \\\n    "VALUE"',
    'NAME: Final[str] = "VALUE"',
    'NAME = SecretStr("VALUE")',
    'const NAME string = "VALUE"',
    'const NAME: &\'static str =\n    "VALUE";',
    'char NAME[] = "VALUE";',
    'NAME <- "VALUE"',
    'setenv(\n  "NAME",\n  "VALUE"\n)',
    '{\n  "NAME":\n    "VALUE"\n}',
    'NAME:\n  VALUE',
    'NAME: >-\n  VALUE',
    'NAME: |\n  VALUE',
    '- name: NAME\n  value: VALUE',
    '- name: "NAME"\n  type: string\n  value: "VALUE"',
    '- name: NAME\n  value: >-\n    VALUE',
    '- value: VALUE\n  name: NAME',
    '[{"name": "NAME", "value": "VALUE"}]',
    '{\\"name\\":\\"NAME\\",\\"value\\":\\"VALUE\\"}',
    '{\n  "ParameterKey": "NAME",\n  "ParameterValue": "VALUE"\n}',
    'env {\n  name  = "NAME"\n  value = "VALUE"\n}',
    'variable "NAME" {\n  type    = string\n  default = "VALUE"\n}',
    '<key>NAME</key>\n\t<string>VALUE</string>',
    '<name>NAME</name>\n<value>VALUE</value>',
    '<add key="NAME"\n     value="VALUE" />',
    '<meta-data android:name="NAME" android:value="VALUE" />',
    '<NAME>\n  VALUE\n</NAME>',
    'process.env.NAME || "VALUE"',
    'process.env["NAME"] ??\n  "VALUE"',
    'const NAME = process.env.SECRET || "VALUE"',
    'os.getenv("NAME") or "VALUE"',
    'os.getenv("NAME", default="VALUE")',
    'ENV.fetch("NAME") { "VALUE" }',
    'env::var("NAME").unwrap_or("VALUE")',
    'System.getenv("NAME") ?: "VALUE"',
    '${NAME:-VALUE}',
    '| `NAME` | `VALUE` |',
    'put-parameter --name NAME --value VALUE',
    'gh secret set NAME --body "VALUE"',
  ])('belong together in %j', (layout) => {
    expect(verdicts(write(layout))).toEqual(['certain secret/aws-secret-key']);
    expect(maskSecrets(write(layout))).not.toContain(value.slice(-8));
  });

  test.each([
    'NAME=\nCOMMIT=VALUE',
    'NAME:\n  VALUE: true',
    '- name: NAME\n  valueFrom: x\n- name: BUILD\n  value: VALUE',
    '- name: BUILD\n  value: VALUE\n- name: NAME\n  valueFrom: x',
    'load(NAME)\ncheckout("VALUE")',
  ])('are strangers in %j', (layout) => {
    expect(verdicts(write(layout))).toEqual([]);
  });

  test.each(['reset_password_sent_at = 2.days.ago', 'token_lifetime = 86400.seconds.from_now'])(
    'passes: %s',
    (text) => {
      expect(verdicts(text)).toEqual([]);
    },
  );
});

describe('a private key', () => {
  const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const ec = generateKeyPairSync('ec', { namedCurve: 'P-384' }).privateKey;
  const edwards = generateKeyPairSync('ed25519').privateKey;
  const forms = [
    ['RSA in PKCS #1', rsa.privateKey, 'pkcs1'],
    ['RSA in PKCS #8', rsa.privateKey, 'pkcs8'],
    ['EC in SEC 1', ec, 'sec1'],
    ['EC in PKCS #8', ec, 'pkcs8'],
    ['Ed25519', edwards, 'pkcs8'],
  ] as const;
  const pemOf = (at: number) => String(forms[at][1].export({ type: forms[at][2], format: 'pem' })).trim();
  const pem = pemOf(1);
  const [header, ...rest] = pem.split('\n');

  const prefixes: ((line: string, at: number) => string)[] = [
    (line) => `2026-01-02T03:04:05.1234567Z ${line}`,
    (line, at) => `Jan  2 03:04:${10 + at} host app[12]: ${line}`,
    (line, at) => `certs/server.key:${at + 1}:${line}`,
    (line, at) => `${String(at + 1).padStart(6)}\t${line}`,
    (line) => `echo "${line}" >> key.pem`,
    (line) => `+${line}`,
    (line) => `web-1  | ${line}\nweb-2  | GET /health 200`,
    (line) => JSON.stringify({ container: 'ab12'.repeat(16), log: `${line}\n` }),
    (line) => `builder.append("${line}\\n");`,
  ];

  test('is found and wholly masked under any line prefix', () => {
    const property = fc.property(
      fc.nat(forms.length - 1),
      fc.constantFrom(...prefixes),
      fc.boolean(),
      (form, prefix, crlf) => {
        const lines = pemOf(form).split('\n');
        const text = lines.map(prefix).join(crlf ? '\r\n' : '\n');
        expect(verdicts(text)).toEqual(['certain secret/private-key']);
        const masked = maskSecrets(text);
        expect(lines.slice(1, -1).filter((line) => line.length > 8 && masked.includes(line.slice(-9)))).toEqual([]);
      },
    );
    fc.assert(property);
  });

  test.each(forms)('is found as %s without armour: in DER, base64 and hex', (_, key, type) => {
    const der = key.export({ type, format: 'der' });
    for (const written of [der, `key = "${der.toString('base64')}"`, `it is ${der.toString('hex')}`]) {
      expect(verdicts(written)).toEqual(['certain secret/private-key']);
    }
  });

  test('is found in a PKCS #12 store, unless that holds only certificates', () => {
    const store = (bag: string) =>
      Buffer.concat([
        Buffer.from(`30820200020103308201f006092a864886f70d010701${bag}`, 'hex'),
        randomBytes('store', 483),
      ]);
    const [withKey, without] = [store('2a864886f70d010c0a0102'), store('2a864886f70d010c0a0103')];
    expect([withKey, withKey.toString('base64')].map(verdicts)).toEqual(Array(2).fill(['certain secret/private-key']));
    expect([without, without.toString('base64')].map(verdicts)).toEqual([[], []]);
  });

  test('is found in XML only with its private member', () => {
    const member = (name: string) => `<${name}>${randomBytes(name, 128).toString('base64')}</${name}>`;
    const xml = (...names: string[]) =>
      `<RSAKeyValue>\n${member('Modulus')}\n<Exponent>AQAB</Exponent>${names.map(member).join('\n')}</RSAKeyValue>`;
    expect([verdicts(xml('P', 'Q', 'D')), verdicts(xml())]).toEqual([['certain secret/private-key'], []]);
  });

  test('is masked when only its last lines are shown', () => {
    expect(maskSecrets(rest.slice(10).map(prefixes[0]).join('\n'))).not.toContain(rest[12]);
  });

  test.each([
    [
      'a public key',
      `${header}\n${rsa.publicKey.export({ type: 'spki', format: 'der' }).toString('base64')}\n${rest.at(-1)}`,
    ],
    [
      'text',
      `${header}\n${base64('This stands where the key of your own server would be, in base64.')}\n${rest.at(-1)}`,
    ],
    [
      'a digest',
      `const BEGIN = "${header}";\nconst sum = "${randomBytes('sum', 64).toString('base64')}";\nconst END = "${rest.at(-1)}";`,
    ],
    ['random data', `"${header}", "${randomBytes('data', 64).toString('base64')}"`],
  ])('is not a header beside %s', (_, text) => {
    expect(certainRules(scanText(text))).toEqual([]);
  });

  test('is not a public key in DER', () => {
    expect(verdicts(rsa.publicKey.export({ type: 'spki', format: 'der' }))).toEqual([]);
  });
});

describe('a credential that is known by its format', () => {
  const layouts = {
    'connection-string-password': [
      'SERVER=db.example.com;UID=app;PWD={SECRET};',
      'Password=SECRET;Server=db.example.com',
      'host=db.example.com dbname=shop password=SECRET sslmode=require',
      'cache.example.com:6380,ssl=True,password=SECRET',
      'sql.Open("mysql", "app:SECRET@tcp(db.example.com:3306)/shop")',
      'jdbc:oracle:thin:app/SECRET@db.example.com:1521/shop',
      'sqlplus -s app/SECRET@db',
      "CREATE USER app WITH PASSWORD 'SECRET';",
      "CREATE USER app IDENTIFIED BY 'SECRET';",
    ],
    'command-line-password': [
      'mysqldump -h db.example.com -u app \\\n  -pSECRET shop',
      "sshpass -p 'SECRET' ssh host.example.com",
      'docker login -u ci -p SECRET registry.example.com',
      'echo "SECRET" | docker login -u ci --password-stdin',
      'redis-cli -h cache.example.com -a SECRET ping',
      'sqlcmd -S db -U sa -P "SECRET"',
      'tool --password=SECRET',
      'openssl pkcs12 -passin pass:SECRET',
      'keytool -list -storepass SECRET',
      'PGPASSWORD=SECRET psql',
      'htpasswd -bc users ci SECRET',
    ],
    'registry-login': [
      '//registry.example.com/:_auth=LOGIN',
      '{"auths": {"registry.example.com": {"auth": "LOGIN"}}}',
      'npmAuthIdent: "ci:SECRET"',
      'BUNDLE_GEMS__EXAMPLE__COM: "ci:SECRET"',
      '<username>ci</username>\n<password>SECRET</password>',
    ],
    'password-file-entry': [
      'db.example.com:5432:shop:app:SECRET',
      '*:*:*:app:SECRET',
      'machine api.example.com\n  login ci\n  password SECRET',
    ],
  };
  const cases = Object.entries(layouts).flatMap(([rule, list]) => list.map((layout) => [layout, `secret/${rule}`]));
  const write = (layout: string, secret: string) =>
    layout.replace('SECRET', () => secret).replace('LOGIN', base64(`ci:${secret}`));

  test.each(cases)('blocks when generated, and is masked when a person chose it: %j', (layout, rule) => {
    expect(verdicts(write(layout, randomText('password', 24)))).toEqual([`certain ${rule}`]);
    const chosen = write(layout, 'Tulip2031');
    expect([certainRules(scanText(chosen)), maskSecrets(chosen)]).toEqual([[], expect.stringContaining('[masked]')]);
  });

  test.each(cases)('passes with a variable or a placeholder: %j', (layout) => {
    for (const secret of ['${DB_PASSWORD}', 'mypassword', 'postgres']) {
      expect(verdicts(write(layout, secret)).filter((verdict) => !verdict.endsWith('generic'))).toEqual([]);
    }
  });

  const secret = randomText('suspect', 43);
  test.each([
    ['signed-link', `https://a.example.com/c?sp=r&se=2035-01-01&sv=2022-11-02&sig=${secret}%3D`],
    ['signed-link', `https://a.example.com/c?Expires=2000000000&Signature=${secret}&Key-Pair-Id=K`],
    ['password-file-entry', `ci:$2y$10$${secret}`],
    ['generic', `SECRET_KEY = 'k3(v9&x2^q=${secret})'`],
    ['generic', `APP_KEY=base64:${secret}=`],
    ['framework-secret-key', `define( 'NONCE_SALT', '<;|] ${secret}' );`],
    ['kubernetes-secret', `kind: Secret\nmetadata:\n  name: db\nstringData:\n  user: app123\n  dsn: ${secret}\n`],
    [
      'kubernetes-secret',
      `data:\n  dsn: ${base64(secret)}\nkind: Secret\n---\ndata:\n  id: ${base64('Tulip2031')}\nkind: ConfigMap`,
    ],
    ['kubernetes-secret', JSON.stringify({ data: { dsn: base64(secret) }, kind: 'Secret' }, null, 2)],
  ])('is suspect and masked as %s: %j', (rule, text) => {
    expect(verdicts(text)).toEqual([expect.stringMatching(rule === 'generic' ? /^suspect/ : `suspect secret/${rule}`)]);
    expect(maskSecrets(text)).not.toMatch(new RegExp(`${secret.slice(-8)}|${base64(secret).slice(8, 20)}`));
  });
});

test.each(['def extract_acknowledgement(message):', 'act_acknowledgement', 'class Extract_AcknowledgementHeader'])(
  'a word is no credential in ROT13: %s',
  (text) => {
    expect(verdicts(text)).toEqual([]);
  },
);
