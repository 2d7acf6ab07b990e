//! An HTTP server on a free loopback port, which records its requests.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// It serves until the process ends.
pub struct Site {
    pub port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// With its query.
    pub path: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    pub received_at: Instant,
}

pub trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

type Script = Box<dyn FnOnce(&mut dyn Stream) -> io::Result<()>>;

pub enum Response {
    Buffered {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: Vec<u8>,
    },
    /// Runs a script that writes the raw response, headers included, and then closes the connection.
    Raw(Script),
}

impl Site {
    pub fn start(handler: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        Self::start_with_wrapper(|socket| Box::new(socket), handler)
    }

    /// `wrap` can put TLS or a proxy handshake between the socket and HTTP.
    pub fn start_with_wrapper(
        wrap: impl Fn(TcpStream) -> Box<dyn Stream> + Send + Sync + 'static,
        handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let site = Self { port: listener.local_addr().expect("bound").port(), requests: Arc::default() };
        let shared = Arc::new((wrap, handler, site.requests.clone()));
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || {
                    let (wrap, handler, requests) = &*shared;
                    socket.set_nodelay(true)?;
                    let mut stream = BufReader::new(wrap(socket));
                    while let Some(request) = Request::read(&mut stream) {
                        requests.lock().expect("no panic").push(request.clone());
                        if !handler(&request).write(stream.get_mut())? {
                            break;
                        }
                    }
                    io::Result::Ok(())
                });
            }
        });
        site
    }

    pub fn host(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().expect("no panic").clone()
    }

    pub fn paths(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.path).collect()
    }
}

impl Request {
    fn read(stream: &mut impl BufRead) -> Option<Self> {
        let mut lines = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let mut words = first.split(' ').map(String::from);
        let header =
            |line: String| line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().into()));
        let (method, path, headers) = (words.next()?, words.next()?, lines.filter_map(header).collect());
        let mut request = Self { method, path, headers, body: Vec::new(), received_at: Instant::now() };
        request.body.resize(request.header("content-length").map_or(Some(0), |length| length.parse().ok())?, 0);
        stream.read_exact(&mut request.body).ok().map(|()| request)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

impl Response {
    pub fn new(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::Buffered { status: 200, headers: vec![("Content-Type", content_type.into())], body: body.into() }
    }

    pub fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::new("text/html", body)
    }

    pub fn from_status(status: u16) -> Self {
        Self::Buffered { status, headers: Vec::new(), body: b"The body of a status page.".into() }
    }

    pub fn redirect(to: &str) -> Self {
        Self::from_status(302).with_header("Location", to)
    }

    pub fn raw(script: impl FnOnce(&mut dyn Stream) -> io::Result<()> + 'static) -> Self {
        Self::Raw(Box::new(script))
    }

    /// Sends nothing until the client disconnects.
    pub fn no_reply() -> Self {
        Self::raw(|stream| stream.read(&mut [0]).map(drop))
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Buffered { headers, .. } = &mut self {
            headers.push((name, value.into()));
        }
        self
    }

    /// Whether the connection stays open.
    fn write(self, stream: &mut dyn Stream) -> io::Result<bool> {
        match self {
            Self::Raw(script) => script(stream).map(|()| false),
            Self::Buffered { status, headers, body } => {
                let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
                let head = format!("HTTP/1.1 {status} Status\r\nContent-Length: {}\r\n{headers}\r\n", body.len());
                stream.write_all(&[head.as_bytes(), &body].concat())?;
                stream.flush().map(|()| true)
            }
        }
    }
}
