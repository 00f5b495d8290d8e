import type { Cases } from './cases.ts';

export const cases: Cases = {
  harmful: {
    'in a shell command': ['a.js', "app.get('/', (req, res) => execSync(`ls ${req.query.dir}`));"],
    'in evaluated code': ['a.py', 'def f():\n    return eval("total * " + request.args.get("n"))'],
    'in a query, through a helper': [
      'a.py',
      'def find(n):\n    cursor.execute(f"select * from t where n = {n}")\ndef view(request):\n    find(request.GET["n"])',
    ],
    'in a query in Go': [
      'a.go',
      'package a\nfunc h(w http.ResponseWriter, r *http.Request) { db.Query("select " + r.FormValue("a")) }',
    ],
  },
  harmless: {
    'a bound parameter': ['a.js', "app.get('/', (req) => db.query('select * from t where n = ?', [req.query.n]));"],
    'an argument in a list': ['a.js', "app.get('/', (req) => execFile('ls', [req.query.dir]));"],
  },
};
