// Package reporter embeds the built Playwright reporter, so that the server can offer it for download.
package reporter

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"
)

//go:embed package.json README.md LICENSE dist
var files embed.FS

//go:embed released
var released embed.FS

// Tarball returns the npm package flakeward-playwright as a .tgz file. It is today's, unless pinned has a lockfile's checksum of
// an earlier release, whose installs would otherwise fail once the server is upgraded.
func Tarball(pinned string) ([]byte, error) {
	earlier, err := released.ReadDir("released")
	if err != nil {
		return nil, err
	}
	for _, entry := range earlier {
		content, err := released.ReadFile("released/" + entry.Name())
		if sum := sha512.Sum512(content); err != nil || strings.Contains(pinned, base64.StdEncoding.EncodeToString(sum[:])) {
			return content, err
		}
	}
	return pack()
}

// pack always gives the same bytes for the same files, because lockfiles record their checksum.
func pack() ([]byte, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return nil
		}
		return addFile(archive, path)
	})
	if err := errors.Join(err, archive.Close(), zipped.Close()); err != nil {
		return nil, fmt.Errorf("pack the reporter: %w", err)
	}
	return packed.Bytes(), nil
}

func addFile(archive *tar.Writer, path string) error {
	content, err := files.ReadFile(path)
	if err != nil {
		return err
	}
	header := &tar.Header{Name: "package/" + path, Mode: 0o644, Size: int64(len(content)), ModTime: time.Unix(0, 0)}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = archive.Write(content)
	return err
}
