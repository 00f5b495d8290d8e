import { type Cases, ENCODED, SITE, step } from './cases.ts';

export const cases: Cases = {
  harmful: {
    'a blank before the bracket': ['a.py', `exec (base64.b64decode("${ENCODED}"))`],
    'a computed name for eval': ['a.js', `globalThis['ev' + 'al'](atob('${ENCODED}'));`],
    'as the value in an evaluated statement': ['a.js', `eval('var a = ' + atob('${ENCODED}'));`],
    'an indirect eval': ['a.js', `(0, eval)(atob('${ENCODED}'));`],
    "a function's constructor": ['a.js', `(() => {}).constructor(atob('${ENCODED}'))();`],
    'an encoding that a variable names': [
      'a.js',
      `const as = 'base64';\neval(Buffer.from('${ENCODED}', as).toString());`,
    ],
    'a decoder under another name': [
      'a.js',
      `const read = Buffer.from;\neval(read('${ENCODED}', 'base64').toString());`,
    ],
    'a data URL': ['a.mjs', `await import('data:text/javascript;base64,${ENCODED}');`],
    'a decipher': [
      'a.js',
      "const d = crypto.createDecipheriv('aes-256-cbc', key, iv);\nlet s = d.update('00ff00ff', 'hex', 'utf8');\ns += d.final('utf8');\nnew Function(s)();",
    ],
    'character codes that are mapped': [
      'a.js',
      "execSync([105, 100, 32, 45].map((c) => String.fromCharCode(c)).join(''));",
    ],
    ROT13: ['a.py', 'exec(codecs.decode("cevag(1)", "rot13"))'],
    'a cipher of a library': ['a.py', 'exec(Fernet(b"a").decrypt(b"gAAAAAinert"))'],
    'reversed text': ['a.py', 'exec(")1(tnirp"[::-1])'],
    'an encoded address': ['a.py', `exec(requests.get(base64.b64decode("${ENCODED}").decode()).text)`],
    'a decoded file that is run': ['a.sh', `base64 -d > /tmp/a <<< ${ENCODED}\nchmod +x /tmp/a && /tmp/a`],
    'hexadecimal in a shell': ['a.sh', 'echo 6563686f2031 | xxd -r -p | sh'],
    'a packed string in Ruby': ['a.rb', "eval ['707574732031'].pack('H*')"],
    'Java, which has no grammar here': [
      'A.java',
      `class A { void f() {\n String c = new String(Base64.getDecoder().decode("${ENCODED}"));\n Runtime.getRuntime().exec(c);\n} }`,
    ],
  },
  harmless: {
    "a script of the project's own repository": step(
      'gh api "repos/$R/contents/a.sh" --jq .content | base64 -d > /tmp/a.sh\nbash /tmp/a.sh',
    ),
    'a decoded key file': [
      'a.py',
      'open(path, "wb").write(base64.b64decode(os.environ["KEY"]))\nsubprocess.run(["ssh", "-i", path, host])',
    ],
    'a decoded argument': ['a.sh', 'p=$(echo "$P" | base64 -d)\neval "login --password $p"'],
    'lines that are reversed to sort them': ['a.sh', `V=(\n  $(curl -s ${SITE}/v | rev | sort | rev)\n)`],
    'a line break by its code': ['a.js', "new Function('a', 'return a' + String.fromCharCode(10));"],
  },
};
