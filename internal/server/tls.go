package server

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"google.golang.org/grpc/credentials"
)

// The files of the Secret that Crossplane mounts into a function.
const (
	certificateFile = "tls.crt"
	keyFile         = "tls.key"
	authorityFile   = "ca.crt"
)

// MutualTLS returns credentials that admit only clients with a certificate of
// the authority in dir. Each new connection gets the files as they are then.
func MutualTLS(dir string, log *slog.Logger) (credentials.TransportCredentials, error) {
	c := &certificates{dir: dir, log: log}
	if _, err := c.reload(); err != nil {
		return nil, err
	}
	return credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12, GetConfigForClient: c.current}), nil
}

// certificates keeps the last usable contents of a folder.
type certificates struct {
	dir string
	log *slog.Logger

	mu      sync.Mutex
	files   pemFiles
	config  *tls.Config
	problem string
}

type pemFiles struct{ certificate, key, authority string }

// current never fails: files caught in the middle of a rotation don't match
// each other, and the last ones that did are then the best there is.
func (c *certificates) current(*tls.ClientHelloInfo) (*tls.Config, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	changed, err := c.reload()
	if changed {
		c.log.Info("Reloaded the TLS certificates", "dir", c.dir)
	}
	if err == nil {
		c.problem = ""
	} else if err.Error() != c.problem {
		c.problem = err.Error()
		c.log.Warn("Keeping the previous TLS certificates", "error", c.problem)
	}
	return c.config, nil
}

func (c *certificates) reload() (changed bool, err error) {
	files, err := readPEMFiles(c.dir)
	if isUnchanged := c.config != nil && files == c.files; err != nil || isUnchanged {
		return false, err
	}
	pair, err := tls.X509KeyPair([]byte(files.certificate), []byte(files.key))
	if err != nil {
		return false, fmt.Errorf("cannot use %s with %s: %w", filepath.Join(c.dir, certificateFile), keyFile, err)
	}
	authority := x509.NewCertPool()
	if !authority.AppendCertsFromPEM([]byte(files.authority)) {
		return false, fmt.Errorf("%s holds no PEM certificate", filepath.Join(c.dir, authorityFile))
	}
	c.files = files
	c.config = &tls.Config{
		MinVersion:   tls.VersionTLS12,
		Certificates: []tls.Certificate{pair},
		ClientAuth:   tls.RequireAndVerifyClientCert,
		ClientCAs:    authority,
		// A resumed session would carry trust past a change of authority.
		SessionTicketsDisabled: true,
	}
	return true, nil
}

func readPEMFiles(dir string) (pemFiles, error) {
	var contents [3]string
	for i, name := range []string{certificateFile, keyFile, authorityFile} {
		content, err := os.ReadFile(filepath.Clean(filepath.Join(dir, name)))
		if err != nil {
			return pemFiles{}, fmt.Errorf("cannot read the TLS certificates: %w", err)
		}
		contents[i] = string(content)
	}
	return pemFiles{certificate: contents[0], key: contents[1], authority: contents[2]}, nil
}
