"""A small OIDC provider on loopback, which signs in whoever `claims` describes."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, {"kid": "1"})
        self.claims = {}
        self.nonce = None
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def secrets(self, app_url):
        return (
            f'[auth]\nredirect_uri = "{app_url}/oauth2callback"\ncookie_secret = "{"c" * 40}"\n'
            f'client_id = "studio"\nclient_secret = "s"\nserver_metadata_url = "{self.url}/metadata"\n'
        )


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        provider = self.server
        path, _, query = self.path.partition("?")
        if path == "/authorize":
            asked = dict(parse_qsl(query))
            provider.nonce = asked["nonce"]
            back = urlencode({"code": "1", "state": asked["state"]})
            self.reply({}, 302, location=f"{asked['redirect_uri']}?{back}")
        elif path == "/keys":
            self.reply({"keys": [provider.key.as_dict(private=False)]})
        else:
            paths = {
                "issuer": "",
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/t",
                "jwks_uri": "/keys",
            }
            self.reply({name: provider.url + path for name, path in paths.items()})

    def do_POST(self):
        provider, now = self.server, int(time.time())
        self.rfile.read(int(self.headers["content-length"]))
        claims = {"iss": provider.url, "aud": "studio", "sub": "1", "iat": now, "exp": now + 600}
        claims |= {"nonce": provider.nonce, **provider.claims}
        token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, provider.key)
        self.reply({"access_token": "a", "token_type": "Bearer", "id_token": token})

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"content-type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
