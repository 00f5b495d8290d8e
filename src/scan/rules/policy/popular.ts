// Much-used packages, whose names squatters imitate. A real package one letter from another is listed beside it, since a
// listed name is never reported.

export const POPULAR = {
  npm: `@angular/core @anthropic-ai/sdk @babel/core @babel/preset-env @biomejs/biome @modelcontextprotocol/sdk
    @octokit/rest @playwright/test @prisma/client @tanstack/react-query @types/node @types/react acorn ajv angular
    ansi-styles async autoprefixer aws-sdk axios babel-core babel-loader bcrypt bcryptjs bluebird body-parser bootstrap
    browserify buffer chalk cheerio chokidar classnames clsx coffee-script coffeescript color colord colors commander
    compression concurrently cookie cookie-parser cookies core-js cors cross-env cross-fetch cross-spawn crypto-js
    css-loader cypress date-fns dayjs debug discord.js dotenv ejs electron enquirer esbuild eslint eslint-config-prettier
    eslint-plugin-import eslint-plugin-react ethers execa express fast-glob fastify firebase form-data fs-extra glob
    globby graphql gulp handlebars helmet highlight.js http-proxy husky immer immutable inquirer ioredis jest jquery
    js-yaml jsdom jsonwebtoken knex langchain lerna lint-staged lodash lodash-es luxon markdown-it marked micromatch
    minimatch minimist mkdirp mocha moment mongodb mongoose morgan mssql multer mysql mysql2 nanoid next next-auth nodemailer
    node-fetch node-sass nodemon nuxt openai oxlint passport picocolors playwright postcss preact prettier prisma
    prop-types puppeteer query-string querystring ramda react react-dom react-native react-redux react-router
    react-router-dom redis redux request rimraf rollup rxjs sass semver sequelize sharp shelljs sinon socket.io
    socket.io-client sqlite sqlite3 stripe styled-components superagent supertest svelte tailwindcss three ts-jest ts-node
    tslib tslint typeorm typescript underscore undici uuid validator vite vitest vue-router web3 webpack webpack-cli
    winston yaml yargs zustand`,
  PyPI: `aiofiles aiohttp alembic ansible anthropic anyio asyncpg attrs bcrypt beautifulsoup4 black boto boto3 botocore
    cachetools cattrs celery certifi cffi charset-normalizer click colorama coverage cryptography cython datasets
    discord-py django djangorestframework docker docutils fastai fastapi filelock flake8 flask gitpython google-auth
    grpcio gunicorn httpcore httpie httpx httpx2 huggingface-hub hypothesis idna ipython isort jellyfish jinja2 joblib
    jsonschema jupyter keras kubernetes langchain lxml markdown markdown2 markupsafe matplotlib mypy networkx nltk numba
    numpy openai opencv-python openpyxl orjson packaging pandas paramiko pillow playwright plotly polars pre-commit
    protobuf psutil psycopg psycopg2 psycopg2-binary pyaml pyarrow pycryptodome pycryptodomex pydantic pygame pygments
    pyinstaller pyjwt pylint pymongo pymssql pymysql pyopenssl pyparsing pyright pytest pytest-asyncio pytest-cov
    python-dateutil python-dotenv pytz pyyaml redis regex requests rich ruff scapy scikit-learn scipy scrapy seaborn
    selenium setuptools simplejson sphinx sqlalchemy starlette streamlit sympy tabulate tenacity tensorflow termcolor
    tiktoken toml tomli torch torchvision tornado tqdm transformers typer typing-extensions ujson urllib3 uvicorn
    virtualenv websocket-client websockets werkzeug wheel xgboost`,
  'crates.io': `actix-web anyhow async-trait axum base64 bincode bitflags bytes chrono clap criterion crossbeam diesel
    env-logger flate2 futures hashbrown hyper indexmap itertools lazy-static libc num-cpus once-cell openssl parking-lot
    proc-macro2 quote rand rayon regex reqwest rust-decimal rustls semver serde serde-derive serde-json serde-yaml smallvec
    sqlx tempfile thiserror tokio tokio-util toml tonic tower tracing tracing-subscriber uuid walkdir wasm-bindgen`,
  RubyGems: `actionpack activerecord activesupport aws-sdk bcrypt bootsnap bundler capybara cocoapods devise dotenv
    factory-bot faker faraday fastlane httparty jekyll minitest mysql2 nokogiri omniauth puma rack rails rake redis
    rest-client rspec rspec-rails rubocop rubyzip sidekiq simplecov sinatra sqlite3 thor webmock`,
  NuGet: `automapper dapper fluentassertions fluentvalidation mediatr microsoft.entityframeworkcore
    microsoft.extensions.logging nethereum.web3 newtonsoft.json nsubstitute nunit polly restsharp serilog
    stackexchange.redis swashbuckle.aspnetcore system.text.json xunit`,
  Packagist: `doctrine/orm guzzlehttp/guzzle laravel/framework mockery/mockery monolog/monolog nesbot/carbon
    phpmailer/phpmailer phpstan/phpstan phpunit/phpunit ramsey/uuid symfony/console symfony/http-foundation
    symfony/process twig/twig vlucas/phpdotenv`,
  Go: `github.com/aws/aws-sdk-go github.com/boltdb/bolt github.com/burntsushi/toml github.com/fatih/color
    github.com/gin-gonic/gin github.com/go-chi/chi github.com/go-sql-driver/mysql github.com/gofiber/fiber
    github.com/golang-jwt/jwt github.com/golang/protobuf github.com/google/go-cmp github.com/google/uuid
    github.com/gorilla/mux github.com/gorilla/websocket github.com/jackc/pgx github.com/labstack/echo github.com/lib/pq
    github.com/pkg/errors github.com/prometheus/client-golang github.com/redis/go-redis github.com/rs/zerolog
    github.com/shopspring/decimal github.com/sirupsen/logrus github.com/spf13/cobra github.com/spf13/pflag
    github.com/spf13/viper github.com/stretchr/testify github.com/urfave/cli go.uber.org/zap golang.org/x/crypto
    golang.org/x/net google.golang.org/grpc gorm.io/gorm`,
} as const;

export type Registry = keyof typeof POPULAR;
