//! Reads git objects through long-lived `git cat-file` processes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::PoisonError;

use super::Repo;
use crate::{Error, MAX_FILE_BYTES, Oid, Result};

#[derive(Debug)]
pub(super) struct Reader {
    child: Child,
    output: BufReader<ChildStdout>,
}

enum Object {
    Missing,
    TooLarge,
    Found(Oid, Vec<u8>),
}

impl Reader {
    fn start(repo: &Repo) -> Result<Self> {
        let mut child = repo.git(["cat-file", "--batch"]).spawn(Stdio::null())?;
        let output = BufReader::new(child.stdout.take().expect("the output is piped"));
        Ok(Self { child, output })
    }

    fn read(&mut self, name: &str) -> io::Result<Object> {
        let input = self.child.stdin.as_mut().expect("the input is piped");
        input.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        if self.output.read_line(&mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
        let (Some(size), Some((oid, _))) = (size, header.split_once(' ')) else {
            return Ok(Object::Missing);
        };
        if size > MAX_FILE_BYTES {
            return Ok(Object::TooLarge);
        }
        let mut content = vec![0; size as usize + 1];
        self.output.read_exact(&mut content)?;
        content.pop();
        Ok(Object::Found(Oid::from_git(oid.as_bytes()), content))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Repo {
    /// Each thread that reads at the same time gets a process of its own.
    fn object(&self, name: &str) -> Result<Object> {
        let idle = || self.0.readers.lock().unwrap_or_else(PoisonError::into_inner);
        let reader = idle().pop();
        let mut reader = reader.map_or_else(|| Reader::start(self), Ok)?;
        // Git exits on some names, such as `@{upstream}` on a branch that has none.
        let Ok(object) = reader.read(name) else { return Ok(Object::Missing) };
        if !matches!(object, Object::TooLarge) {
            idle().push(reader);
        }
        Ok(object)
    }

    /// The bytes of a blob. `path` names it in errors.
    pub fn blob(&self, oid: &Oid, path: &str) -> Result<Vec<u8>> {
        match self.object(oid.as_str())? {
            Object::Found(_, content) => Ok(content),
            Object::TooLarge => Err(Error::TooLarge(path.to_owned())),
            Object::Missing => {
                let cause = io::Error::other(format!("this clone lacks its blob {}", oid.short()));
                Err(Error::io("read", path.as_ref())(cause))
            }
        }
    }

    /// The commit that a ref or a revision expression names.
    pub fn commit(&self, revision: &str) -> Result<Option<Oid>> {
        if revision.is_empty() || revision.contains(['\n', '\r', '\0']) {
            return Ok(None);
        }
        Ok(match self.object(&format!("{revision}^{{commit}}"))? {
            Object::Found(oid, _) => Some(oid),
            Object::Missing | Object::TooLarge => None,
        })
    }
}
