"""pyftpdlib on loopback, set up by the JSON in its argument. See ftp-servers.ts."""
import json
import logging
import sys

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler, TLS_FTPHandler
from pyftpdlib.servers import FTPServer

options = json.loads(sys.argv[1])
logging.basicConfig(level=logging.CRITICAL)
Base = TLS_FTPHandler if options.get("certificate") else FTPHandler


class Handler(Base):
    authorizer = DummyAuthorizer()
    auth_failed_timeout = 0.05
    certfile = options.get("certificate")
    tls_control_required = tls_data_required = options.get("tls") == "explicit"
    masquerade_address = options.get("advertise")
    passive_ports = options.get("passivePorts") and range(options["passivePorts"][0], options["passivePorts"][1] + 1)
    permit_foreign_addresses = True
    use_gmt_times = not options.get("timeZone")
    proto_cmds = {name: rule for name, rule in Base.proto_cmds.items() if name not in options.get("without", [])}

    def handle(self):
        if options.get("tls") == "implicit":
            self.secure_connection(self.ssl_context)
        else:
            super().handle()

    def handle_ssl_established(self):
        if options.get("tls") == "implicit":
            super().handle()

    def pre_process_command(self, line, cmd, arg):
        with open(options["log"], "a", encoding="utf8") as log:
            log.write(line + "\n")
        super().pre_process_command(line, cmd, arg)


Handler.authorizer.add_user(options["user"], options["password"], options["root"], perm="elradfmwMT")
Handler.authorizer.add_anonymous(options["root"])
server = FTPServer((options["host"], options["port"]), Handler)
server.max_cons_per_ip = options.get("maxConnections", 0)
server.serve_forever()
