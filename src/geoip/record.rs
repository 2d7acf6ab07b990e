//! Decodes a database record in either layout: nested (MaxMind, DB-IP) or flat (ip-location-db, IPinfo).
//! Known fields are read at any of their paths, and the others are skipped without being decoded.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::countries;

#[derive(Clone, Default)]
pub struct Record {
    pub geolocation: GeoLocation,
    pub registered_country_code: Option<String>,
    pub owner: Owner,
}

// Always from one database, so that a city is never combined with the country from another.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct GeoLocation {
    /// The ISO 3166 code of the estimated country.
    pub country_code: Option<String>,
    /// The English name of the estimated country.
    pub country: Option<String>,
    /// The estimated state or province.
    pub region: Option<String>,
    /// The estimated city.
    pub city: Option<String>,
    /// The latitude in degrees, only with a city.
    pub latitude: Option<f64>,
    /// The longitude in degrees, only with a city.
    pub longitude: Option<f64>,
    /// The radius of uncertainty around the coordinates, in kilometres.
    pub accuracy_km: Option<u32>,
    /// The IANA time zone.
    pub time_zone: Option<String>,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Owner {
    /// The autonomous system number of the network.
    pub asn: Option<u32>,
    /// The organization that owns the network.
    pub organization: Option<String>,
    /// The internet service provider.
    pub isp: Option<String>,
    /// Whether a database lists it as an anonymiser.
    pub is_anonymous: Option<bool>,
    /// Whether a database lists it as a VPN.
    pub is_vpn: Option<bool>,
    /// Whether a database lists it as a proxy.
    pub is_proxy: Option<bool>,
    /// Whether a database lists it as a Tor exit node.
    pub is_tor: Option<bool>,
    /// Whether a database lists it as a hosting provider.
    pub is_hosting: Option<bool>,
}

impl Owner {
    /// A flag that is false is not data.
    pub(super) fn has_data(&self) -> bool {
        let flags = [self.is_anonymous, self.is_vpn, self.is_proxy, self.is_tor, self.is_hosting];
        self.asn.is_some() || self.organization.is_some() || self.isp.is_some() || flags.contains(&Some(true))
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut record = Self::default();
        RecordVisitor { record: &mut record, field: Field::Root }.deserialize(deserializer)?;
        let geolocation = &mut record.geolocation;
        if geolocation.country.is_none() {
            geolocation.country = geolocation.country_code.as_deref().and_then(countries::find_name).map(Into::into);
        }
        // Without a city, coordinates are a country's centre, and would be mistaken for a real position.
        if geolocation.city.is_none() {
            (geolocation.latitude, geolocation.longitude, geolocation.accuracy_km) = (None, None, None);
        }
        Ok(record)
    }
}

/// The part of a [`Record`] that a value in the database belongs to.
#[derive(Clone, Copy)]
enum Field {
    Root,
    Country,
    CountryCode,
    Registered,
    Region,
    City,
    Latitude,
    Longitude,
    Accuracy,
    TimeZone,
    Asn,
    AsName,
    Organization,
    Isp,
    Flag(fn(&mut Owner) -> &mut Option<bool>),
}

impl Field {
    fn get_child(self, key: &str) -> Option<Self> {
        use Field::*;
        Some(match (self, key) {
            (Root, "location" | "traits") => Root,
            (Root, "country" | "country_name") => Country,
            (Root, "country_code") | (Country, "iso_code") => CountryCode,
            (Root, "registered_country") | (Registered, "iso_code") => Registered,
            (Root, "subdivisions" | "region" | "state1") => Region,
            (Root, "city") => City,
            (Country | Region | City, "names" | "en") => self,
            (Root, "latitude" | "lat") => Latitude,
            (Root, "longitude" | "lng") => Longitude,
            (Root, "accuracy_radius" | "radius") => Accuracy,
            (Root, "time_zone" | "timezone") => TimeZone,
            (Root, "autonomous_system_number" | "asn") => Asn,
            (Root, "autonomous_system_organization" | "as_name") => AsName,
            (Root, "organization" | "name") => Organization,
            (Root, "isp") => Isp,
            (Root, "is_anonymous" | "is_anonymous_proxy") => Flag(|owner| &mut owner.is_anonymous),
            (Root, "is_anonymous_vpn" | "is_vpn" | "vpn") => Flag(|owner| &mut owner.is_vpn),
            (Root, "is_public_proxy" | "is_residential_proxy" | "is_proxy" | "proxy") => {
                Flag(|owner| &mut owner.is_proxy)
            }
            (Root, "is_tor_exit_node" | "is_tor" | "tor") => Flag(|owner| &mut owner.is_tor),
            (Root, "is_hosting_provider" | "is_hosting" | "hosting") => Flag(|owner| &mut owner.is_hosting),
            _ => return None,
        })
    }
}

/// Writes the value that it visits into `field` of `record`.
struct RecordVisitor<'a> {
    record: &'a mut Record,
    field: Field,
}

impl<'de> DeserializeSeed<'de> for RecordVisitor<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for RecordVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a GeoIP record")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<&str>()? {
            match self.field.get_child(key) {
                Some(field) => map.next_value_seed(RecordVisitor { record: self.record, field })?,
                None => map.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        Ok(())
    }

    /// Reads only the first item, which among subdivisions is the largest.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        items.next_element_seed(self)?;
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<(), E> {
        let Record { geolocation, owner, registered_country_code } = self.record;
        let is_code = text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_uppercase());
        let target = match self.field {
            // DB-IP writes ZZ for "unknown".
            _ if text.is_empty() || text == "ZZ" => return Ok(()),
            Field::Country | Field::CountryCode if is_code => &mut geolocation.country_code,
            Field::Country => &mut geolocation.country,
            Field::Registered if is_code => registered_country_code,
            Field::Region => &mut geolocation.region,
            Field::City => &mut geolocation.city,
            Field::TimeZone => &mut geolocation.time_zone,
            Field::AsName => &mut owner.organization,
            Field::Organization if owner.organization.is_none() => &mut owner.organization,
            Field::Isp => &mut owner.isp,
            Field::Flag(_) => return self.visit_bool(text == "true"),
            _ => return text.trim_start_matches("AS").parse().map_or(Ok(()), |number| self.visit_f64(number)),
        };
        *target = Some(text.into());
        Ok(())
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        let Record { geolocation, owner, .. } = self.record;
        match self.field {
            Field::Latitude => geolocation.latitude = Some(number),
            Field::Longitude => geolocation.longitude = Some(number),
            Field::Accuracy => geolocation.accuracy_km = Some(number as u32),
            Field::Asn if number >= 1.0 => owner.asn = Some(number as u32),
            _ => {}
        }
        Ok(())
    }

    /// Converts through the shortest decimal form, so that 35.6895 does not become 35.689498901367188.
    fn visit_f32<E: serde::de::Error>(self, number: f32) -> Result<(), E> {
        self.visit_f64(number.to_string().parse().unwrap_or(number.into()))
    }

    fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: serde::de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        if let Field::Flag(get_flag) = self.field {
            *get_flag(&mut self.record.owner).get_or_insert(false) |= value;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_nested_and_flat_layouts() {
        let nested = r#"{"country": {"iso_code": "DE"}, "city": {"names": {"de": "München", "en": "Munich"}},
            "location": {"latitude": 48.1}, "traits": {"autonomous_system_number": 3320}}"#;
        let flat = r#"{"country": "DE", "city": "Munich", "lat": "48.1", "asn": "AS3320"}"#;
        for json in [nested, flat] {
            let Record { geolocation, owner, .. } = serde_json::from_str(json).unwrap();
            let names = (geolocation.country.as_deref(), geolocation.city.as_deref());
            assert_eq!(names, (Some("Germany"), Some("Munich")), "{json}");
            assert_eq!((geolocation.latitude, owner.asn), (Some(48.1), Some(3320)), "{json}");
        }
    }

    #[test]
    fn discards_coordinates_without_a_city() {
        let record: Record = serde_json::from_str(r#"{"country": "DE", "lat": 51.0}"#).unwrap();
        assert_eq!((record.geolocation.country_code.as_deref(), record.geolocation.latitude), (Some("DE"), None));
    }
}
