//! Images fit `image_bytes` and arrive upright.

use std::io::Cursor;

use base64::Engine;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GenericImageView, ImageEncoder, ImageFormat, RgbImage};

use crate::support::*;

/// Noise does not compress, so this takes 3 MB.
fn generate_noise_png(seed: u64) -> Vec<u8> {
    let mut pixels = vec![0; 1250 * 800 * 3];
    fastrand::Rng::with_seed(seed).fill(&mut pixels);
    let mut png = Cursor::new(Vec::new());
    DynamicImage::from(RgbImage::from_raw(1250, 800, pixels).unwrap()).write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

fn get_attached_images(reply: &Value) -> Vec<Vec<u8>> {
    let blocks = reply["result"]["content"].as_array().unwrap().iter().filter_map(|block| block["data"].as_str());
    blocks.map(|data| base64::engine::general_purpose::STANDARD.decode(data).unwrap()).collect()
}

#[test]
fn large_images_are_downscaled() {
    let context = TestContext::with_files(&[("notes.txt", "text")]);
    let photo = generate_noise_png(1);
    ["a.png", "b.png", "no-extension"].into_iter().for_each(|path| context.write(path, &photo));
    context.write("dot.gif", read_fixture("dot.gif"));
    let mut server = context.start_server();
    let reply =
        server.client.call("read_file", json!({"paths": ["a.png", "b.png", "no-extension", "dot.gif", "notes.txt"]}));
    let images = get_attached_images(&reply);
    assert!(reply.to_string().len() < 1_000_000);
    let total_bytes: usize = images.iter().map(Vec::len).sum();
    assert!((350_000..=700_000).contains(&total_bytes), "{total_bytes}");
    assert_eq!(images[3], read_fixture("dot.gif"));
    let result = server.validate_reply("read_file", reply).unwrap();
    let (width, height) = image::load_from_memory(&images[0]).unwrap().dimensions();
    assert_json_includes(&result, json!({"partial": false, "completed": 5}));
    assert_json_includes(&result["results"][0], json!({"mime": "image/jpeg", "width": width, "height": height}));
    assert_contains(&result.text, "1250 by 800");
    assert_contains(&result.text, &format!("{width} by {height}"));
    assert_contains(&result.notes, "a.png");
}

#[test]
fn exif_orientation_is_applied() {
    let mut snapshot = Snapshot::new();
    // A big-endian TIFF header, and one entry: tag 0x0112 with the value 6, a clockwise quarter turn.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let left_half_white = RgbImage::from_fn(64, 32, |x, _| [if x < 32 { 255 } else { 0 }; 3].into());
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.encode_image(&left_half_white).unwrap();
    let context = TestContext::new();
    context.write("photo.jpg", jpeg);
    let reply = context.start_server().client.call("read_file", json!({"path": "photo.jpg"}));
    let upright = image::load_from_memory(&get_attached_images(&reply)[0]).unwrap().into_luma8();
    assert_eq!(upright.dimensions(), (32, 64));
    assert!(upright.get_pixel(16, 8).0[0] > 200 && upright.get_pixel(16, 56).0[0] < 50);
    snapshot.add("text", &extract_text(&reply));
    assert_snapshot!(snapshot);
}

#[test]
fn corrupt_and_oversized_images() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    context.write("cut.png", &generate_noise_png(2)[..100_000]);
    let mut gif = read_fixture("dot.gif");
    gif[6..10].fill(0xff);
    context.write("vast.gif", gif);
    context.write("long.gif", read_fixture("dot.gif"));
    context.set_file_length("long.gif", 300_000_001);
    let mut server = context.start_server_with_ulimit("-v 1000000", &[]);
    snapshot.add_error(server.call_failing("read_file", json!({"path": "cut.png"}), "unsupported"));
    snapshot.add_error(server.call_failing("read_file", json!({"path": "vast.gif"}), "too_large"));
    server.assert_call_fails("read_file", json!({"path": "long.gif"}), "too_large", "300 MB");
    assert_snapshot!(snapshot);
}
