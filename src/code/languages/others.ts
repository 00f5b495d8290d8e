import { RECEIVER, type Row } from '../catalogue/calls.ts';
import type { TokenStyle } from './tokens.ts';

/** The languages that are read by their tokens alone, by the endings of their files. */
export const TOKEN_STYLES: Record<string, TokenStyle> = Object.fromEntries([
  ...'java kt kts scala groovy gradle cs c h cc cpp hpp m swift dart lua zig sol'
    .split(' ')
    .map((ending) => [ending, 'c']),
  ...'php pl pm ex exs r'.split(' ').map((ending) => [ending, 'script']),
]);

/** What those languages call. */
export const OTHER_CALLS: Row[] = [
  ['$_ENV %ENV $ENV Environment.GetEnvironmentVariables processInfo.environment Platform.environment', 'environment'],
  ['getenv {System,os,Sys}.getenv Environment.GetEnvironmentVariable System.get_env', 'variable'],
  ['$_GET $_POST $_REQUEST $_COOKIE *.getParameter', 'input'],
  ['file_get_contents Files.{readString,readAllBytes,readAllLines} File.{ReadAllText,ReadAllBytes,read!}', 'read'],
  ['fopen io.open FileInputStream FileOutputStream FileWriter', 'open'],
  [
    'curl_init URL HttpRequest.newBuilder LWP.Simple.get http.{get,post,request} {HTTPoison,Req}.{get,post,get!,post!}',
    'request',
  ],
  ['HttpClient HttpClient.newHttpClient WebClient Request.Builder LWP.UserAgent.new HTTP.Tiny.new', 'client'],
  ['Socket TcpClient fsockopen stream_socket_client Socket.INET.new', 'socket'],
  ['eval create_function loadstring Code.eval_string Eval.me GroovyShell.evaluate', 'evaluate'],
  ['system exec popen shell_exec passthru proc_open ` sh bat os.{execute,system} io.popen System.shell', 'shell'],
  ['Runtime.getRuntime.exec Process.Start ProcessStartInfo commandLine', 'shell'],
  ['ProcessBuilder System.cmd Process.{run,runSync} execl execlp', 'spawn'],
  ['Assembly.Load', 'evaluate'],
  ['file_put_contents Files.{write,writeString} File.{WriteAllText,WriteAllBytes,AppendAllText}', 'write'],
  ['base64_decode decode_base64 hex2bin str_rot13 Convert.FromBase64String getDecoder.decode Base.decode64!', 'decode'],
  ['gzinflate gzuncompress gzdecode strrev', 'unpack'],
  ['*.decodeBase64', 'decode', RECEIVER],
  ['Paths.get Path.{of,Combine} File', 'path'],
  ['URI.create String StringContent BodyPublishers.ofString RequestBody.create', 'same'],
  ['String.{format,Format} sprintf', 'format'],
  ['curl_setopt curl_setopt_array fwrite', 'into'],
];
