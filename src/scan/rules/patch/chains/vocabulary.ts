// The calls that begin and end chains, in JavaScript, Python, Go, Ruby, Rust and their relatives.
import { Screened } from '../patterns.ts';
import { anyOf } from './chain.ts';

/** A call that reaches the network with what it is given. */
export const REQUEST = anyOf(
  'g',
  /\b(?:fetch|axios|got|ky|(?<![.\w])request|urlopen|urlretrieve|sendBeacon|WebSocket|HTTPS?Connection|create_?[cC]onnection|file_get_contents)(?=\()/,
  /\b(?:axios|got|ky|needle|superagent|requests|httpx|https?|HTTParty|Faraday|RestClient|request|net|tls)\.(?:get|post|put|patch|request|connect|Get|Post|PostForm|NewRequest\w*|Request|Dial)(?=\()/,
  /\b(?:require|__import__)\(["'](?:node:)?(?:https?|axios|got|needle|superagent|request|net|dns|requests)["']\)\.\w+(?=\()/,
  /\bNet::HTTP(?:\.|::)[\w.]+(?=\()|\bURI\.open(?=\()|\bopen(?=\(["']http)|\b(?:reqwest|ureq)::[\w:]+(?=\()|\bTcpStream::connect(?=\()|(?<=Image\(\)|img|image|pixel)\.src(?= ?=)/,
  /\b(?:get(?<!(?:ache|[mM]ap|tore)\.get)|(?<!\.)p(?:ost|ut))(?=\(f?["']https?:\/\/)/,
  /\bdns\.(?:promises\.|resolver\.)?(?:lookup|resolve\w*|query)(?=\()|\b(?:gethostbyname|getaddrinfo|LookupHost|getaddress)(?=\()/,
);
/** Like a request, this makes something whose methods reach the network. */
export const CONNECTION = new Screened(
  'socket|xmlhttp|session|client|poolmanager|axios|smtp|ftp|resty',
  /\b(?:socket\.socket|net\.Socket|createSocket|XMLHttpRequest|TCPSocket|requests\.Session|httpx\.\w*Client|ClientSession|PoolManager|axios\.create|SMTP\w*|FTP|http\.Client|resty\.New)\b/g,
);
export const SEND_METHOD =
  /\.(?:write|end|send|sendall|sendto|sendmail|send_message|post|put|request|body|json|form|send_string|send_json|write_all|Write|Post|PostForm|SetBody|puts)(?=\()/g;
export const RECEIVE = /\.(?:recv|responseText)\b/g;
export const SOCKET = new Screened(
  'sock|connect|net',
  /\b(?:socket\.socket|create_?[cC]onnection|net\.(?:Socket|connect|createServer|Dial|Listen)|TCPSocket|TcpStream::connect|fsockopen)\b|\(["'](?:node:)?net["']\)\.\w+|\bnew Socket\b/g,
);

export const SOCKET_READ = /\.(?:recv|gets|on|[rR]ead\w*|Scan|Text|lines|accept)\b|createServer/g;

export const EVALUATE = new Screened(
  'eval|function(|function |.exec(|(atob(|(buffer.from(|data:|constructor(|getattr(|context(|vm.|_compile(',
  anyOf(
    'g',
    /(?<![\w.$]|def |function )(?:eval|(?:Async)?Function|instance_eval|class_eval)(?=\(| [\w"'])|\b(?:window|global|globalThis|builtins|Kernel)\.(?:eval|exec)(?=\()/,
    /\b(?:setTimeout|(?:global|globalThis|window)\[[^\n]{1,60}?\])(?=\((?:atob|Buffer\.from)\()|\b(?:import|require)(?=\(.data:)/,
    /\.then(?=\(eval\))|(?<=Function|constructor)\.constructor(?=\()|\bgetattr\(\w*builtins\w*, [^)\n]{1,40}\)(?=\()|\(0, ?eval\)(?=\()|\brunIn(?:This|New)?Context(?=\()|\bvm\.(?:Script|compileFunction)(?=\()|\._compile(?=\()|\bWorker(?=\(.{1,200}eval: true)|\[["']eval["']\](?=\()/,
  ),
);
/** Formats that run code as they are read. */
export const DESERIALISE = /\b(?:(?:c?[pP]ickle|dill)\.loads?|Marshal\.load)(?=\()/g;
/** Runs the file or address that it is given. */
export const LOAD_MODULE = new Screened(
  'require(|import(|importscripts(|load(|fork(|run_path|spec_from',
  /(?<![\w.$])(?:require|import|importScripts|load|fork)(?=\((?!["']\.?[\w@:-]*["']))|\.(?:run_path|fork|spec_from_file_location)(?=\()/g,
);
/** A field of a request to the program's own server, taken as it is. */
export const REQUEST_FIELD = new Screened(
  'req|ctx|$_|.url.|formvalue',
  /^[\s(]*(?:atob\(|Buffer\.from\(|base64\.b64decode\()?(?:(?:req|request|ctx)\.(?:query|body|headers|args|form|json|GET|POST)\b|\$_(?:GET|POST|REQUEST)\b|r\.(?:URL\.Query|FormValue)\b)/,
);
export const START_PROCESS = anyOf(
  'g',
  /(?<![\w.$]|def |function )(?:exec|execAsync|execa|system|sh|spawn|commandLine)(?=\(| ["'])|\b(?:exec(?:File)?Sync|execFile|spawn(?:Sync)?|execaCommand\w*)(?=\()/,
  /(?<=(?:cp|child_?[pP]rocess|shell|shelljs|exec|Kernel|proc|["']\)|Runtime\(\)))\.(?:exec|system)(?=\()|\bos\.(?:system|exec[lv]p?e?|execute|startfile)(?=\()/,
  /\[["'](?:exec|spawn)(?:Sync)?["']\](?=\()|\b(?:subprocess|sp)\.(?:run|call)(?=\()|\b(?:[pP]open\d?|check_output|check_call|getoutput|shell_exec|passthru|exec\.Command(?:Context)?|Command::new)(?=\()/,
  /\b(?:create_subprocess_(?:shell|exec)|Open3\.(?:capture|pipeline)\w*|Deno\.Command|ProcessBuilder|Process\.Start)(?=\()/,
);
export const ALIAS = new Screened(
  'eval|function|exec|system',
  /\b(?:const|let|var) ([\w$]+) = (?:[\w.]{0,30}(?:require\(["'][\w:]+["']\))?\.)?(?:promisify\()?(?:eval|Function|exec(?:Sync)?)\b(?![(.])|\b(?:exec|execSync|system)(?: as |: )([\w$]+)(?= ?[,}\n])|^(\w+) = (?:exec|eval|os\.system)$/gm,
);
export const WRITE_FILE =
  /\b(?:(?:append|write)File(?:Sync)?|createWriteStream|open|(?:Open|Create)Key|urlretrieve|WriteFile|OpenFile|os\.Create|File\.(?:bin)?write|fs::write|File::create|write_text|write_bytes)(?=\()/g;
export const READ_FILE = /\b(?:(?:create)?[rR]ead\w*|[oO]pen|file_get_contents)(?=\()/g;
export const PACK = /\b(?:make_archive|add|addLocal\w+|write|copy\w*)(?=\()/g;
export const REMOVE_TREE = new Screened(
  'rmsync(|rmdir|rm(|rmtree|rimraf|removeall|rm_rf|remove_dir',
  /\b(?:rmSync|rmdirSync|rm|rmtree|rimraf(?:\.sync)?|RemoveAll|rm_rf|remove_dir_all)(?=\()/g,
);

export const DECODING = new Screened(
  'atob|code|hex|base64|flate|rot13|marshal|compress|zip|cipher|crypt|chr|bytes|bytearray|from(|%|\\x|.unpack',
  anyOf(
    'g',
    /\b(?:atob|(?:urlsafe_)?b(?:64|32|85|16)decode|a85decode|decodebytes|unhexlify|fromhex|a2b_base64|base64_decode|gzinflate|str_rot13)\b/,
    /\b(?:\w*decode64|DecodeString|(?:base64|hex)::decode|STANDARD\.decode|fromCharCode|marshal\.loads|(?:zlib|gzip|lzma|bz2)\.decompress)\b/,
    /\b(?:gunzip|inflate(?:Raw)?|brotliDecompress)Sync\b|\bcreateDecipher|\.decrypt\(|\bchr\(\w+(?: ?[-+^] ?\w+)?\) for\b|\bmap\(chr\b|\bbytes\(\[?\w+ \^ /,
    /\bfrom\((?=[^\n;]{1,16000}?, ?["'`](?:base64(?:url)?|hex)["'`])|\bcodecs\.decode\b|\b(?:unescape|decodeURIComponent|unquote)\(["']%/,
    /["'](?:(?:\\x[\da-fA-F]{2}){8}|data:[\w/]+;base64,)|\.unpack1?\(["']m|\b(?:bytes|bytearray|from)\(\[(?:\s*(?:0x)?[\da-f]+,){6}/,
  ),
);

export const REVERSAL = /\[::-1\]|\.reverse\(\)\.join\(/g;

export const ENVIRONMENT = new Screened(
  'env|process',
  anyOf(
    'g',
    /\bprocess(?:\.env\b|\[["']env["']\])|\b(?:os\.)?environ\b|\bos\.Environ\(\)|\benv::vars(?:_os)?\(\)|\bENV\b(?=\.(?:to_|inspect|map|each))/,
    /^process$|\bBun\.env\b|\bDeno\.env\.toObject\(\)|\bSystem\.getenv\(\)|\bdotenv_values\([^()]{0,80}\)|\bconfig\(\)\.parsed\b/,
  ),
);
export const VARIABLE_READ =
  /\b(?:(?:process|Bun)\.env\.|(?:process\.env|environ|ENV)\[["']|(?:environ\.get|[gG]etenv|env::var|ENV\.fetch|env\.get)\(["'])(\w+)|(["']?)\b([A-Z]+_[A-Z_]+)\b|\b(document\.cookie)/g;

/** A shell's program, started with nothing to run, so that it takes commands from its input. */
export const INTERACTIVE_SHELL =
  /^\s*(?:\/\w{1,8}\/(?:bin\/)?)?(?:(?:ba|z|da)?sh|cmd|powershell)(?:\.exe)?(?:\s+-i\b|\s*$|\s+(?!-|\S*\.))/;
export const JOINS_STREAMS =
  /dup2|\.pipe\(|[sS]tdin\s*[=(:]|\.Stdin(?:Pipe\(|, ?\w+\.Std)|stdio: \[\w|fileno|from_raw_fd|<&/;
export const RUNS_HIDDEN =
  /detached\s*:\s*true|windowsHide|\.unref\(\)|start_new_session|CREATE_NO_WINDOW|\bnohup\b|(?:\/tmp|\/dev\/shm)\/\.\w/;
