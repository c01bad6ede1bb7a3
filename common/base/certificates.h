/* certificates.h - whom TLS clients trust. The libraries' built-in path is that of the machine they were installed on,
 * and need not exist where a packaged executable runs. */
#pragma once

/* SSL_CERT_FILE or CURL_CA_BUNDLE if set, else the system's bundle, else the one that ships, else NULL. */
const char *certificates_file(void);
