// Package netconn runs, in its tests, the model of package netio on a net.Conn of another library.
package netconn
