package netio_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

func TestTLS(t *testing.T) {
	mbt.Run(t, tlsModel(tlsConfig(t)), mbt.Tests(budget), mbt.FailOnWarnings())
}

func TestTLS12(t *testing.T) {
	if testing.Short() {
		t.Skip("handshakes are slow, and TestTLS still runs")
	}
	config := tlsConfig(t)
	config.MaxVersion = tls.VersionTLS12
	wantClean(t, explore(t, tlsModel(config), mbt.Tests(200)))
}

// The model must recognise a permanent write timeout by the error, not by the connection's type.
func TestWrappedTLS(t *testing.T) {
	if testing.Short() {
		t.Skip("handshakes are slow, and TestTLS still runs")
	}
	type wrapper struct{ socket }
	config := tlsConfig(t)
	m := netio.ConnModel(func(t *mbt.T) (net.Conn, net.Conn, error) {
		a, b, err := socketPair(t)
		if err != nil {
			return nil, nil, err
		}
		client, server := tls.Client(a, config), tls.Server(b, config)
		served := make(chan error)
		go func() { served <- server.Handshake() }()
		err = errors.Join(client.Handshake(), <-served)
		return wrapper{client}, wrapper{server}, err
	})
	wantClean(t, explore(t, m, mbt.Tests(200)))
}

func TestAFailedHandshakeIsReported(t *testing.T) {
	config := tlsConfig(t)
	config.ServerName = "another"
	failures := explore(t, tlsModel(config), mbt.Tests(1)).Failures
	if len(failures) == 0 || !strings.Contains(failures[0].Message, "Handshake: tls: failed to verify certificate") {
		t.Errorf("got %v, want the error of the handshake", failures)
	}
}

// A message of TLS that a closed end never reads causes a reset, which discards what
// that end has not sent yet. Random tests rarely lose data so, since it takes many small writes.
func TestTLSMessagesMayCauseAReset(t *testing.T) {
	const (
		request = "{do: write, by: conn#2, with: {data: x}}, {do: read, by: conn#1, with: {size: 1}}, "
		halfway = "{do: close write, by: conn#2}, "
		closes  = "{do: close, by: conn#1}, "
	)
	writes := strings.Repeat("{do: write, by: conn#1, with: {data: x}}, ", 20)
	for name, steps := range map[string]string{
		"session tickets":           writes + closes,
		"close_notify before Close": request + halfway + writes + closes,
		"close_notify after Close":  request + writes + closes + halfway,
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "trace.yaml")
			scenario := "version: 1\nmodel: connections\nsteps: [{do: connect}, " + steps + "{do: read after reset, by: conn#2}]"
			if err := os.WriteFile(file, []byte(scenario), 0o666); err != nil {
				t.Fatal(err)
			}
			trace, err := mbt.ReadTrace(file)
			if err != nil {
				t.Fatal(err)
			}
			mbt.Run(t, tlsModel(tlsConfig(t)), mbt.Replay(trace))
		})
	}
}

// tlsModel returns the model of TLS over loopback TCP. It leaves the handshake to the model.
func tlsModel(config *tls.Config) mbt.Runnable {
	return netio.ConnModel(func(t *mbt.T) (net.Conn, net.Conn, error) {
		l, err := netio.ListenTCP(t)
		if err != nil {
			return nil, nil, err
		}
		defer func() { _ = l.Close() }()
		client, err := net.Dial("tcp", l.Addr().String())
		if err != nil {
			return nil, nil, err
		}
		server, err := l.Accept()
		return tls.Client(client, config), tls.Server(server, config), err
	})
}

// tlsConfig serves both ends, with a self-signed certificate that it trusts.
func tlsConfig(t *testing.T) *tls.Config {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().AddDate(1, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	certificate, err := x509.ParseCertificate(der)
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AddCert(certificate)
	return &tls.Config{
		Certificates:     []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}},
		RootCAs:          roots,
		ServerName:       "localhost",
		CurvePreferences: []tls.CurveID{tls.X25519}, // the cheapest handshake
	}
}
